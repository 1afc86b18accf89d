package sidebar

import "testing"

func TestANameKeepsNoControlCharacter(t *testing.T) {
	if name, err := tidy("\x00To\a\treview\x1b"); name != "To review" {
		t.Fatalf("the name is %q (%v)", name, err)
	}
	if _, err := tidy("\x1b"); err == nil {
		t.Fatal("a name that shows as nothing was accepted")
	}
}
