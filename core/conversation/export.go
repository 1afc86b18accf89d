package conversation

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"
	"unicode"

	"osmia/core/harness"
	"osmia/core/store"
	"osmia/core/wire"
)

// exportPage is the most items in a piece. A piece also ends once it passes pieceBytes.
const exportPage = 500

// layout is how a format writes a log.
type layout struct {
	extension           string
	head, between, tail string
	item                func(wire.Item) string
}

func layoutOf(format wire.Format, title string) layout {
	switch format {
	case wire.JSON:
		return layout{extension: ".json", head: "[\n", between: ",\n", tail: "\n]\n", item: func(item wire.Item) string { return string(store.Encode(item)) }}
	case wire.CSV:
		head := wire.CSVLine("seq", "time", "kind", "id", "parent", "text", "tool", "input", "output", "result", "tokens_in", "tokens_out", "usd")
		return layout{extension: ".csv", head: head, item: csvItem}
	default:
		return layout{extension: ".md", head: "# " + harness.Headline(title, summaryLength) + "\n", item: markdownItem}
	}
}

// Export writes the next piece of a log.
func (e *Engine) Export(ctx context.Context, query wire.ExportQuery) (wire.Export, error) {
	row, err := Find(ctx, e.Store.Queries, query.Target)
	if err != nil {
		return wire.Export{}, err
	}
	items, err := e.ItemsAfter(ctx, row.Conversation.ID, query.After, exportPage+1)
	if err != nil {
		return wire.Export{}, err
	}
	title := wire.Title(row.Thread.Title)
	l := layoutOf(query.Format, title)
	piece := wire.Export{Name: fileNameOf(title) + l.extension}
	var text strings.Builder
	if query.After == 0 {
		text.WriteString(l.head)
	}
	for i, item := range items {
		if i == exportPage || i > 0 && text.Len() > pieceBytes {
			piece.Text, piece.Next = text.String(), items[i-1].Seq
			return piece, nil
		}
		if i > 0 || query.After > 0 {
			text.WriteString(l.between)
		}
		text.WriteString(l.item(item))
	}
	piece.Text = text.String() + l.tail
	return piece, nil
}

func fileNameOf(title string) string {
	words := strings.FieldsFunc(harness.Headline(title, 60), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	return cmp.Or(strings.ToLower(strings.Join(words, "-")), "thread")
}

func csvItem(item wire.Item) string {
	tool, result := *cmp.Or(item.Tool, &wire.Tool{}), cmp.Or(string(item.Outcome), string(item.Answer))
	if tool.Failed {
		result = "failed"
	}
	for _, file := range item.Attachments {
		tool.Input += file.Name + "\n"
	}
	for _, question := range item.Questions {
		tool.Input, tool.Output = tool.Input+question.Text+"\n", tool.Output+strings.Join(question.Reply, ", ")+"\n"
	}
	var in, out, usd string
	if u := item.Usage; u != nil {
		in, out, usd = strconv.FormatInt(u.Input, 10), strconv.FormatInt(u.Output, 10), strconv.FormatFloat(u.USD, 'f', -1, 64)
	}
	return wire.CSVLine(strconv.FormatInt(item.Seq, 10), item.Time.UTC().Format(time.RFC3339), string(item.Kind), item.ID, item.Parent,
		item.Text, tool.Name, tool.Input, tool.Output, result, in, out, usd)
}
