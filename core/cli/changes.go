package cli

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

func (a *app) changesCommands() []*cobra.Command {
	return []*cobra.Command{a.diffCommand(), a.commitCommand(), a.pushCommand(), a.editorCommand(),
		group("git", "Stage, discard, comment on, merge and propose a thread's work", slices.Concat(a.fileCommands(), a.branchCommands())...)}
}

// inCheckout makes a command whose first argument and --folder name a folder. Its body gets the other arguments.
func (a *app) inCheckout(use, short, example string, body func(context.Context, wire.FolderRef, []string) error) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Example: "  " + example, ValidArgsFunction: positions(a.threads())}
	folder := a.grantFlag(command)
	command.RunE = run(func(ctx context.Context, args []string) error {
		ref, err := folder(ctx, args[0])
		if err == nil {
			err = body(ctx, ref, args[1:])
		}
		// What git or a hook printed keeps its lines, above the sentence about it.
		if refusal, ok := errors.AsType[*wire.Error](err); ok {
			if sentence, said, long := strings.Cut(refusal.Message, "\n\n"); long {
				a.note("%s", said)
				return errors.New(sentence)
			}
		}
		return err
	})
	return command
}

// diffRow is a file as `osmia diff` prints it.
type diffRow struct {
	wire.ChangedFile
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Binary  bool   `json:"binary,omitempty"`
	Patch   string `json:"patch,omitempty"`
	Big     bool   `json:"big,omitempty"`
}

func (a *app) diffCommand() *cobra.Command {
	var query wire.DiffQuery
	var staged, turn, branch, patch bool
	command := a.inCheckout("diff THREAD [PATH...]", "List a thread's changed files, or print their patches", "osmia diff fix\n  osmia diff fix --branch --patch src",
		func(ctx context.Context, ref wire.FolderRef, paths []string) error {
			query.FolderRef = ref
			for scope, chosen := range map[wire.DiffScope]bool{wire.ScopeStaged: staged, wire.ScopeTurn: turn, wire.ScopeBranch: branch, wire.ScopeCommit: query.Commit != ""} {
				if chosen {
					query.Scope = scope
				}
			}
			return a.diff(diffSource{
				files:  func() (wire.ChangeList, error) { return persist(ctx, a, wire.ListChanges, query) },
				counts: func() ([]wire.LineCount, error) { return persist(ctx, a, wire.CountChanges, query) },
				patches: func(files []wire.FileName, big bool) ([]wire.Patch, error) {
					return persist(ctx, a, wire.ReadPatches, wire.PatchQuery{DiffQuery: query, Files: files, Big: big})
				},
			}, paths, patch)
		})
	flags := command.Flags()
	flags.BoolVar(&staged, "staged", false, "only what is staged")
	flags.BoolVar(&turn, "turn", false, "what has changed since the latest turn began")
	flags.BoolVar(&branch, "branch", false, "everything since the branch left its base, committed or not")
	flags.StringVar(&query.Commit, "commit", "", "what one `commit` changed")
	flags.BoolVarP(&patch, "patch", "p", false, "print the patches")
	command.MarkFlagsMutuallyExclusive("staged", "turn", "branch", "commit")
	return command
}

// diffSource reads the diff of a folder or of a pull request.
type diffSource struct {
	files   func() (wire.ChangeList, error)
	counts  func() ([]wire.LineCount, error)
	patches func(files []wire.FileName, big bool) ([]wire.Patch, error)
}

func (a *app) diff(source diffSource, paths []string, patch bool) error {
	changes, err := source.files()
	if err != nil {
		return err
	}
	if changes.Unavailable != "" {
		return errors.New(changes.Unavailable)
	}
	if changes.Omitted > 0 {
		defer a.note("%s more left out, past the limit of %d; ignore generated files in .gitignore.", counted(changes.Omitted, "file"), wire.MaxChangedFiles)
	}
	var rows []diffRow
	for _, file := range changes.Files {
		if len(paths) == 0 || slices.ContainsFunc(paths, func(p string) bool { return covers(p, file.Path) || covers(p, file.From) }) {
			rows = append(rows, diffRow{ChangedFile: file})
		}
	}
	if patch {
		err = a.readPatches(source, rows)
	} else {
		err = readCounts(source, rows)
	}
	if err != nil || patch && !a.json && len(rows) > 0 {
		return err
	}
	return list(a, rows, table[diffRow]{headings: []string{"STATUS", "LINES", "STAGED", "PATH"}, row: diffRow.cells, empty: "No changes."})
}

func covers(asked, file string) bool {
	asked = path.Clean(asked)
	return asked == "." || strings.HasPrefix(file+"/", asked+"/")
}

var statusColours = map[wire.FileStatus]colour{wire.FileAdded: green, wire.FileDeleted: red, wire.FileRenamed: cyan, wire.FileConflicted: yellow}

func (row diffRow) cells() []cell {
	lines, name := fmt.Sprintf("+%d -%d", row.Added, row.Removed), row.Path
	if row.Binary {
		lines = "binary"
	}
	if row.From != "" {
		name = row.From + " → " + name
	}
	return []cell{{string(row.Status), statusColours[row.Status]}, {lines, dim}, {text: string(row.Staged)}, {text: exact(name)}}
}

func readCounts(source diffSource, rows []diffRow) error {
	if len(rows) == 0 {
		return nil
	}
	counts, err := source.counts()
	byPath := map[string]wire.LineCount{}
	for _, count := range counts {
		byPath[count.Path] = count
	}
	for i, row := range rows {
		rows[i].count(byPath[row.Path])
	}
	return err
}

func (row *diffRow) count(lines wire.LineCount) {
	row.Added, row.Removed, row.Binary = lines.Added, lines.Removed, lines.Binary
}

// readPatches puts the patches in the rows under --json, and otherwise prints them as they come.
func (a *app) readPatches(source diffSource, rows []diffRow) error {
	for batch := range slices.Chunk(rows, 100) {
		names := make([]wire.FileName, len(batch))
		for i, row := range batch {
			names[i] = wire.FileName{Path: row.Path, From: row.From}
		}
		patches, err := source.patches(names, false)
		if err != nil {
			return err
		}
		for _, patch := range patches {
			at := slices.IndexFunc(names, func(name wire.FileName) bool { return name.Path == patch.Path })
			if patch.Big {
				whole, err := source.patches(names[at:at+1], true)
				if err != nil {
					return err
				}
				patch = append(whole, patch)[0]
			}
			if batch[at].count(patch.LineCount); a.json {
				batch[at].Patch, batch[at].Big = patch.Text, patch.Big
			} else {
				a.printPatch(patch)
			}
		}
	}
	return nil
}

var lineColours = map[byte]colour{'+': green, '-': red, '@': cyan, 'd': bold}

// printPatch leaves the text as it is for a pipe, where `git apply` may read it.
func (a *app) printPatch(patch wire.Patch) {
	switch {
	case patch.Big:
		a.note("The patch of %s is over %d MiB, and is left out.", patch.Path, wire.MaxPatchBytes>>20)
	case patch.Lossy:
		a.note("%s is not UTF-8, so its patch is not exact.", patch.Path)
	}
	if !a.out.terminal {
		a.out.printf("%s", patch.Text)
		return
	}
	for line := range strings.Lines(patch.Text) {
		a.out.printf("%s\n", a.out.paint(lineColours[line[0]], exact(strings.TrimRight(line, "\r\n"))))
	}
}
