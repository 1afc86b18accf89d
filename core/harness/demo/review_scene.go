package demo

import (
	"context"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"osmia/core/harness/demo/script"
	"osmia/core/harness/reader"
	"osmia/core/platform"
)

// remarkedFiles is how many files get a finding.
const remarkedFiles = 2

// What a review's page of the diff looks like through the reader: a file's heading, and an added line.
var (
	fileHeading = regexp.MustCompile(`^\d+\t=== ("(?:[^"\\]|\\.)*")`)
	addedLine   = regexp.MustCompile(`^\d+\t\t(\d+)\t\+\s*(\S.{0,200})`)
)

type object = map[string]any

// listed is a finding as the prompts to merge and to vote give it.
type listed struct {
	Finding, Line int
	Path          string
}

// reviewScene answers each stage of a review, which it knows by the prompt's first words.
func (t *turn) reviewScene(ctx context.Context, prompt string) error {
	answer := object{"findings": []object{}}
	switch {
	case strings.HasPrefix(prompt, "Merge"):
		answer = object{"duplicates": samePlace(findingsIn(prompt))}
	case strings.HasPrefix(prompt, "Vote"):
		votes := []object{}
		for _, f := range findingsIn(prompt) {
			votes = append(votes, object{"finding": f.Finding, "agree": true, "reason": "My script agrees with every finding."})
		}
		answer = object{"votes": votes}
	// Whoever gives cues wants no findings but their own.
	case !platform.Exists(os.Getenv(EnvCues)):
		var page string
		read := t.mcpTool(reader.Read, `{"path":"diff-1.txt"}`)
		call := read.do
		read.do = func(ctx context.Context) (_ string, err error) {
			page, err = call(ctx)
			return page, err
		}
		if err := t.use(ctx, read); err != nil {
			return err
		}
		answer["findings"] = remarks(page)
	}
	text, err := json.Marshal(answer)
	if err != nil {
		return err
	}
	return t.play(ctx, script.Step{Verb: script.Say, Text: string(text), Pause: pace})
}

// remarks makes a finding of the first added line in each of the first files.
func remarks(page string) []object {
	findings, path := []object{}, ""
	for line := range strings.Lines(page) {
		if heading := fileHeading.FindStringSubmatch(line); heading != nil {
			path, _ = strconv.Unquote(heading[1])
		} else if added := addedLine.FindStringSubmatch(line); added != nil && path != "" && len(findings) < remarkedFiles {
			findings = append(findings, object{
				"path": path, "line": json.Number(added[1]), "priority": "P3", "title": "A sample finding", "evidence": added[2],
				"body": "A real reviewer would say here what goes wrong, and how to fix it. My script picks the first line that a file adds." + label,
			})
			path = ""
		}
	}
	return findings
}

func findingsIn(prompt string) (findings []listed) {
	for line := range strings.Lines(prompt) {
		var f listed
		if json.Unmarshal([]byte(line), &f) == nil && f.Finding > 0 {
			findings = append(findings, f)
		}
	}
	return findings
}

func samePlace(findings []listed) [][]int {
	groups, places := [][]int{}, map[listed]int{}
	for _, f := range findings {
		place := listed{Path: f.Path, Line: f.Line}
		if at, seen := places[place]; seen {
			groups[at] = append(groups[at], f.Finding)
		} else {
			places[place], groups = len(groups), append(groups, []int{f.Finding})
		}
	}
	return slices.DeleteFunc(groups, func(group []int) bool { return len(group) == 1 })
}
