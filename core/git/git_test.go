package git_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"osmia/core/git"
)

func TestAFolderThatHasGoneIsNamed(t *testing.T) {
	system := git.Git{Environ: func(context.Context) ([]string, error) { return []string{"PATH=" + os.Getenv("PATH")}, nil }}
	repo, err := system.At(t.Context(), filepath.Join(t.TempDir(), "removed"))
	if err == nil {
		_, err = repo.Status(t.Context())
	}
	if !strings.HasSuffix(fmt.Sprint(err), "removed has gone") {
		t.Fatalf("the error is %v", err)
	}
}
