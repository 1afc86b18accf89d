package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"osmia/core/wire"
)

// readText returns a TEXT argument, or standard input if it is "-".
func readText(ctx context.Context, arg string) (string, error) {
	if arg != "-" {
		return arg, checkText(arg)
	}
	var text []byte
	read := make(chan error, 1)
	// Nothing can interrupt a read of standard input, so on Ctrl-C this is left to end with the process.
	go func() {
		var err error
		text, err = io.ReadAll(io.LimitReader(os.Stdin, wire.MaxPromptBytes+1))
		read <- err
	}()
	select {
	case <-ctx.Done():
		return "", errors.New("interrupted while reading standard input; nothing was sent")
	case err := <-read:
		if err != nil {
			return "", fmt.Errorf("reading standard input: %w", err)
		}
		return string(text), checkText(string(text))
	}
}

// checkText runs before encoding, since JSON would silently replace invalid bytes.
func checkText(text string) error {
	if len(text) > wire.MaxPromptBytes {
		return fmt.Errorf("the text is over the limit of %d MiB; save it in the thread's folder and send the file's name", wire.MaxPromptBytes>>20)
	}
	if !utf8.ValidString(text) {
		return errors.New("the text is not valid UTF-8; convert it with iconv, or save it in the thread's folder and send the file's name")
	}
	return nil
}

// absolute resolves folders here, because the daemon has another working directory. It expands ~/ itself.
func absolute(folders ...string) ([]string, error) {
	var resolved []string
	for _, folder := range folders {
		if folder == "" {
			return nil, usagef("the folder's name is empty")
		}
		if !strings.HasPrefix(folder, "~/") {
			var err error
			if folder, err = filepath.Abs(folder); err != nil {
				return nil, fmt.Errorf("the working directory is gone (%w); give the folder's full path", err)
			}
		}
		if !utf8.ValidString(folder) {
			return nil, fmt.Errorf("the path %q is not valid UTF-8; rename the folder", folder)
		}
		resolved = append(resolved, folder)
	}
	return resolved, nil
}
