package api

import (
	"context"

	"osmia/core/sidebar"
	"osmia/core/wire"
)

func (s *server) sidebar() sidebar.Sidebar { return sidebar.Sidebar{Store: s.Store} }

func (s *server) bindSections() {
	side := s.sidebar()
	bind(s, wire.AddSection, side.AddSection)
	bind(s, wire.ListSections, noInput(side.Sections))
	bind(s, wire.SectionThreads, s.sectionThreads)
	bind(s, wire.EditSection, side.EditSection)
	bind(s, wire.RemoveSection, side.RemoveSection)

	bindToThread(s, wire.PinThread, side.Pin)
	bindToThread(s, wire.UnpinThread, side.Unpin)
	bindToThread(s, wire.MoveThread, side.Move)
	bindToThread(s, wire.SortThreads, side.Sort)
	bindToThread(s, wire.MarkRead, side.Read)
	bindToThread(s, wire.MarkUnread, side.Unread)
	bind(s, wire.MarkAllRead, noOutput(side.ReadAll))
}

func (s *server) sectionThreads(ctx context.Context, ref wire.SectionRef) ([]wire.Thread, error) {
	ids, err := s.sidebar().Members(ctx, ref)
	if err != nil {
		return nil, err
	}
	threads := make([]wire.Thread, len(ids))
	for i, id := range ids {
		if threads[i], err = s.Engine.Thread(ctx, id); err != nil {
			return nil, err
		}
	}
	return threads, nil
}

// bindToThread answers with the thread whose id change returns.
func bindToThread[In any](s *server, op wire.Op[In, wire.Thread], change func(context.Context, In) (string, error)) {
	bind(s, op, func(ctx context.Context, in In) (wire.Thread, error) {
		id, err := change(ctx, in)
		if err != nil {
			return wire.Thread{}, err
		}
		return s.Engine.Thread(ctx, id)
	})
}
