package conversation

import (
	"context"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"osmia/core/store"
	"osmia/core/wire"
)

const (
	maxFound = 1000
	// findPage is how many items are in memory at a time.
	findPage = 200
	// excerptMargin is how many characters an excerpt has on each side of the match.
	excerptMargin = 60
)

// FindInLog lists the latest items that hold some text, in any case, oldest first.
func (e *Engine) FindInLog(ctx context.Context, search wire.LogSearch) ([]wire.LogMatch, error) {
	row, err := Find(ctx, e.Store.Queries, search.Target)
	if err != nil {
		return nil, err
	}
	wanted, found := fold(search.Text), []wire.LogMatch{}
	for before := int64(math.MaxInt64); len(found) < maxFound; {
		rows, err := e.Store.ItemsBefore(ctx, store.ItemsBeforeParams{Conversation: row.Conversation.ID, Seq: before, Limit: findPage})
		if err != nil {
			return nil, err
		}
		items, err := itemsOf(rows)
		if err != nil {
			return nil, err
		}
		if len(items) == 0 {
			break
		}
		for _, item := range items {
			if excerpt, holds := excerptOf(wordsOf(item), wanted); holds && len(found) < maxFound {
				found = append(found, wire.LogMatch{Seq: item.Seq, ID: item.ID, Kind: item.Kind, Excerpt: excerpt})
			}
			before = item.Seq
		}
	}
	slices.Reverse(found)
	return found, nil
}

// wordsOf is all that a reader sees of an item.
func wordsOf(item wire.Item) []string {
	texts := []string{item.Text}
	if item.Tool != nil {
		texts = append(texts, item.Tool.Input, item.Tool.Output)
	}
	for _, question := range item.Questions {
		texts = append(append(texts, question.Text), question.Reply...)
	}
	for _, file := range item.Attachments {
		texts = append(texts, file.Name)
	}
	return texts
}

// fold gives every case of a letter one form. It keeps the number of characters, but not of bytes.
func fold(text string) string {
	return strings.Map(func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }, text)
}

func excerptOf(texts []string, wanted string) (string, bool) {
	for _, text := range texts {
		before, _, holds := strings.Cut(fold(text), wanted)
		if !holds {
			continue
		}
		letters, at := []rune(text), utf8.RuneCountInString(before)
		from, to := max(0, at-excerptMargin), min(len(letters), at+utf8.RuneCountInString(wanted)+excerptMargin)
		excerpt := strings.Join(strings.Fields(string(letters[from:to])), " ")
		if from > 0 {
			excerpt = "…" + excerpt
		}
		if to < len(letters) {
			excerpt += "…"
		}
		return excerpt, true
	}
	return "", false
}
