package opencode

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"

	"osmia/core/harness"
)

// savedMessage and savedPart add what only the database has to say.
type savedMessage struct {
	info
	Error  failure
	Finish string
}

type savedPart struct {
	part
	Filename string
	// Synthetic marks text that OpenCode added to a prompt.
	Synthetic bool
}

// replayer feeds a saved session's parts to a driver.
type replayer struct {
	*driver
	tx   *sql.Tx
	tell harness.Listener
	// answered is set while the turn could be over as it stands.
	answered    bool
	read, total float64
	// entered holds the subagents' sessions that have been told. A later call can take one up again.
	entered map[string]bool
}

func replay(ctx context.Context, session harness.Saved, tell harness.Listener) error {
	return readDatabase(ctx, session.Path, func(tx *sql.Tx) error {
		r := &replayer{driver: newDriver(), tx: tx, tell: tell, entered: map[string]bool{session.ID: true}}
		r.Session, r.Folders, r.Turn = session.ID, []string{session.Dir}, newTurn()
		var revert []byte
		err := tx.QueryRowContext(ctx, "SELECT revert, (SELECT count(*) FROM message WHERE session_id = s.id) FROM session s WHERE id = ?", session.ID).Scan(&revert, &r.total)
		if errors.Is(err, sql.ErrNoRows) {
			return errors.New("OpenCode no longer has the session")
		}
		// Messages that were undone stay until the next prompt.
		var undone struct{ MessageID string }
		_ = decode(revert, &undone)
		if err == nil {
			err = r.messages(ctx, session.ID, undone.MessageID)
		}
		if err != nil {
			return err
		}
		return r.say(time.Time{}, r.settle())
	})
}

func (r *replayer) say(at time.Time, out events) error {
	return r.tell(at, r.read/max(r.total, 1), out)
}

func (r *replayer) settle() events {
	if !r.answered {
		return nil
	}
	end := r.Turn.outcome()
	r.Turn, r.answered = newTurn(), false
	return events{end}
}

// messages tells a session's messages, up to one if that is given.
func (r *replayer) messages(ctx context.Context, session, until string) error {
	var id string
	var created int64
	var data []byte
	query := "SELECT id, time_created, data FROM message WHERE session_id = ? ORDER BY time_created, id"
	err := eachRow(ctx, r.tx, query, []any{session}, []any{&id, &created, &data}, func() error {
		var m savedMessage
		if id == until {
			return harness.ErrEnough
		} else if decode(data, &m) != nil {
			return nil
		}
		m.ID = id
		return r.message(ctx, session, &m, time.UnixMilli(created))
	})
	if errors.Is(err, harness.ErrEnough) {
		return nil
	}
	return err
}

func (r *replayer) message(ctx context.Context, session string, m *savedMessage, at time.Time) (err error) {
	own := session == r.Session
	if m.Role == "assistant" {
		err = r.reply(ctx, session, m)
	} else if own {
		err = r.prompt(ctx, m.ID, at)
	}
	if err != nil || !own {
		return err
	}
	r.read++
	r.Turn.Failure = m.Error
	r.answered = m.Error.Name != "" || m.Time.Completed != 0 && m.Finish != "tool-calls"
	return r.say(time.Time{}, events{harness.Anchor{ID: m.ID}})
}

func (r *replayer) parts(ctx context.Context, message string, each func(*savedPart) error) error {
	var id string
	var data []byte
	query := "SELECT id, data FROM part WHERE message_id = ? ORDER BY id"
	return eachRow(ctx, r.tx, query, []any{message}, []any{&id, &data}, func() error {
		var p savedPart
		if decode(data, &p) != nil {
			return nil
		}
		p.ID, p.MessageID = id, message
		return each(&p)
	})
}

func (r *replayer) prompt(ctx context.Context, message string, at time.Time) error {
	var said []string
	out := r.settle()
	err := r.parts(ctx, message, func(p *savedPart) error {
		switch {
		case p.Type == "text" && !p.Synthetic:
			said = append(said, p.Text)
		case p.Type == "file":
			said = append(said, "["+cmp.Or(p.Filename, p.Type)+"]")
		case p.Type == "compaction":
			out = append(out, r.progress("session.compacted", &properties{SessionID: r.Session})...)
		}
		return nil
	})
	if len(said) > 0 {
		out = append(out, harness.Typed{Text: strings.Join(said, "\n")})
	}
	return cmp.Or(err, r.say(at, out))
}

func (r *replayer) reply(ctx context.Context, session string, m *savedMessage) error {
	r.Turn.Replies[session] = m.info
	return r.parts(ctx, m.ID, func(p *savedPart) error {
		// The times of a part's row are those of its copying, if the session is a fork.
		at := time.UnixMilli(cmp.Or(p.Time.End, p.State.Time.Start))
		// Text that was cut short has no end, and no more of it will come.
		p.Time.End = max(p.Time.End, 1)
		out, child := r.part(session, &p.part), p.State.Metadata.SessionID
		if p.Tool != "task" || child == "" || r.entered[child] || len(out) == 0 {
			return r.say(at, out)
		}
		// The subagent's work goes between the two ends of its call.
		r.entered[child] = true
		if err := r.say(at, out[:1]); err != nil {
			return err
		}
		if err := r.messages(ctx, child, ""); err != nil {
			return err
		}
		return r.say(at, out[1:])
	})
}
