package store

import (
	"context"
	"iter"
)

// These queries are written out because sqlc knows neither MATCH nor a virtual table's rowid,
// and cannot stop reading part-way.

// Unindexed yields the items that wait to be indexed, the oldest first. Only Seq and Text are set.
func (q *Queries) Unindexed(ctx context.Context) iter.Seq2[Item, error] {
	return each(ctx, q, func(i *Item) []any { return []any{&i.Seq, &i.Text} },
		"SELECT i.seq, i.text FROM unindexed u CROSS JOIN items i ON i.seq = u.seq ORDER BY u.seq")
}

// Index stores keys under their items' seq, for those items that still wait.
func (q *Queries) Index(ctx context.Context, keys []Item) error {
	var pairs [][2]any
	for _, item := range keys {
		pairs = append(pairs, [2]any{item.Seq, item.Text})
	}
	// FTS5 writes a segment for each statement, so all go in one.
	batch := string(Encode(pairs))
	_, err := q.db.ExecContext(ctx, `
		INSERT INTO search (rowid, keys) SELECT value ->> 0, value ->> 1 FROM json_each(?) WHERE value ->> 0 IN unindexed;
		DELETE FROM unindexed WHERE seq IN (SELECT value ->> 0 FROM json_each(?))`, batch, batch)
	return err
}

// Candidate is an item that has every key of a search.
type Candidate struct {
	Item     Item
	Thread   string
	Title    string
	Archived bool
}

// Candidates yields the items below a seq that an FTS5 expression matches, the newest first.
func (q *Queries) Candidates(ctx context.Context, expression string, before int64) iter.Seq2[Candidate, error] {
	return each(ctx, q, func(c *Candidate) []any {
		return []any{&c.Item.Seq, &c.Item.ID, &c.Item.Conversation, &c.Item.Kind, &c.Item.Time, &c.Item.Text, &c.Thread, &c.Title, &c.Archived}
	}, `SELECT i.seq, i.id, i.conversation, i.kind, i.time, i.text, t.id, t.title, t.archived
		FROM search s CROSS JOIN items i ON i.seq = s.rowid CROSS JOIN conversations c ON c.id = i.conversation CROSS JOIN threads t ON t.id = c.thread
		WHERE search MATCH ? AND s.rowid < ? ORDER BY s.rowid DESC`, expression, before)
}

func each[T any](ctx context.Context, q *Queries, columns func(*T) []any, query string, args ...any) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var row T
		rows, err := q.db.QueryContext(ctx, query, args...)
		if err != nil {
			yield(row, err)
			return
		}
		defer func() { _ = rows.Close() }()
		for rows.Next() {
			if err := rows.Scan(columns(&row)...); !yield(row, err) {
				return
			}
		}
		if err := rows.Err(); err != nil {
			yield(row, err)
		}
	}
}
