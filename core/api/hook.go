package api

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"osmia/core/trigger"
	"osmia/core/wire"
)

// hookRoute alone answers under any host name, as a tunnel needs. Its signature is its proof.
const hookRoute = "POST " + wire.HookPath + "{schedule}"

// hookLimit is how long a sender has for its body.
const hookLimit = 30 * time.Second

func (s *server) bindTriggers() {
	bind(s, wire.GetTrigger, func(ctx context.Context, in wire.ByID) (wire.TriggerStatus, error) {
		return s.addressed(s.Schedules.Triggers.Status(ctx, in))
	})
	bind(s, wire.RotateSecret, func(ctx context.Context, in wire.SecretChange) (wire.TriggerStatus, error) {
		return s.addressed(s.Schedules.Triggers.Rotate(ctx, in))
	})
	bind(s, wire.PreviewWatch, func(ctx context.Context, in wire.WatchQuery) (wire.WatchPreview, error) {
		return s.Schedules.Triggers.Preview(ctx, in)
	})
	s.route(hookRoute, wire.Public, s.hook)
}

func (s *server) addressed(status wire.TriggerStatus, err error) (wire.TriggerStatus, error) {
	if status.URL != "" {
		status.URL = s.URL + status.URL
	}
	return status, err
}

func (s *server) hook(w http.ResponseWriter, r *http.Request) {
	fate, err := s.deliver(w, r)
	if known, worded := errors.AsType[*wire.Error](err); err != nil {
		// A stranger learns nothing of this machine.
		if !worded || known.GetStatus() >= http.StatusInternalServerError {
			slog.Error("a delivery could not be kept", "error", err)
			err = wire.Errorf(wire.Unavailable, "the delivery could not be kept; send it again later")
		} else if known.Code == wire.TooMany {
			w.Header().Set("Retry-After", "60")
		}
		s.refuse(w, r, err)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	if fate == wire.FateHeld {
		w.WriteHeader(http.StatusAccepted)
	}
	_ = json.NewEncoder(w).Encode(map[string]string{"fate": string(fate), "message": fate.Words()})
}

func (s *server) deliver(w http.ResponseWriter, r *http.Request) (wire.Fate, error) {
	tooLarge := wire.Errorf(wire.TooLarge, "a delivery may have at most %d MiB; send less", trigger.MaxBody>>20)
	if r.ContentLength > trigger.MaxBody {
		return "", tooLarge
	}
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(hookLimit))
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, trigger.MaxBody))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return "", tooLarge
	} else if err != nil {
		return "", wire.Errorf(wire.Invalid, "the body did not arrive whole; send it again")
	}
	return s.Schedules.Triggers.Deliver(r.Context(), trigger.Delivery{
		Schedule: r.PathValue("schedule"), Signature: r.Header.Get("X-Hub-Signature-256"), Event: r.Header.Get("X-GitHub-Event"),
		Form: strings.HasPrefix(r.Header.Get("Content-Type"), "application/x-www-form-urlencoded"), Body: body,
	})
}
