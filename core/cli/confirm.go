package cli

import (
	"bufio"
	"context"
	"os"
	"strings"

	"golang.org/x/term"
)

// canAsk reports whether a person is there to answer a question.
func (a *app) canAsk() bool { return !a.json && term.IsTerminal(int(os.Stdin.Fd())) }

// agrees asks a question whose default answer is no.
func (a *app) agrees(ctx context.Context, question string) bool {
	a.err.printf("%s [y/N] ", question)
	answer := make(chan string, 1)
	// Nothing can interrupt a read of standard input, so on Ctrl-C this is left to end with the process.
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case said := <-answer:
		return said == "y" || said == "yes"
	case <-ctx.Done():
		return false
	}
}
