package trigger

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"osmia/core/store"
	"osmia/core/wire"
)

const (
	// MaxBody is the size of the largest delivery.
	MaxBody = 5 << 20
	// perMinute and maxWaiting bound one webhook. Only new deliveries with a right signature
	// count, so nobody without the secret can use up a sender's share.
	perMinute  = 60
	maxWaiting = 200
)

// Delivery is a request to a webhook. Only its body is signed.
type Delivery struct {
	Schedule  string
	Signature string
	Event     string
	// Form marks a body that may be a form, with the JSON in its payload field.
	Form bool
	Body []byte
}

// isEvent accepts names such as push and issues.opened.
func isEvent(name string) bool {
	matched, _ := regexp.MatchString(`^[\w-]{1,50}(\.[\w.-]{1,50})?$`, name)
	return matched
}

func normalHook(spec wire.Trigger) (wire.Trigger, error) {
	spec.Events = slices.Clone(spec.Events)
	for i, event := range spec.Events {
		if spec.Events[i] = strings.ToLower(strings.TrimSpace(event)); !isEvent(spec.Events[i]) {
			return spec, wire.Errorf(wire.Invalid, "%.100q is not the name of an event; write one such as push or issues.opened", event)
		}
	}
	return spec, nil
}

// Deliver takes a delivery, and returns once it is on disk. A replay is known by its body, since
// whoever has seen one delivery can send it again under any id or event.
func (t *Triggers) Deliver(ctx context.Context, d Delivery) (fate wire.Fate, err error) {
	row, err := t.hook(ctx, t.store.Queries, d.Schedule)
	if err != nil {
		return "", err
	}
	if !signed(d.Body, row.Secret, d.Signature) {
		t.refused.Store(d.Schedule, new(time.Now()))
		return "", errSignature()
	}
	t.refused.Delete(d.Schedule)
	digest, body := sha256.Sum256(d.Body), d.text(row.Secret)
	arrival := store.PutArrivalParams{Schedule: d.Schedule, Kind: string(wire.OnWebhook), Digest: hex.EncodeToString(digest[:]), Event: eventOf(d.Event, body)}
	arrival.Payload = describeDelivery(arrival.Event, body)
	err = t.store.Write(ctx, func(tx *store.Tx) error {
		now, err := t.hook(ctx, tx.Queries, d.Schedule)
		if err == nil && now.Secret != row.Secret {
			err = errSignature()
		}
		if err == nil {
			fate, err = receive(ctx, tx, specOf(now), arrival)
		}
		return err
	})
	return fate, err
}

func (t *Triggers) hook(ctx context.Context, q *store.Queries, schedule string) (store.GetTriggerRow, error) {
	row, err := q.GetTrigger(ctx, schedule)
	open := row.State == wire.SchedulePending || row.State == wire.SchedulePaused
	if store.Missing(err) || err == nil && (!open || row.Kind != string(wire.OnWebhook)) {
		err = wire.Errorf(wire.NotFound, "there is no webhook at this address; see `osmia schedule trigger ID` for the right one")
	}
	return row, err
}

func errSignature() error {
	return wire.Errorf(wire.Unauthorized, "the signature is missing or wrong; send X-Hub-Signature-256 as sha256= and the body's HMAC-SHA256 in hex, keyed with the webhook's secret")
}

func signed(body []byte, secret, signature string) bool {
	digits, prefixed := strings.CutPrefix(signature, "sha256=")
	given, err := hex.DecodeString(digits)
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(body)
	return prefixed && err == nil && hmac.Equal(given, mac.Sum(nil))
}

func receive(ctx context.Context, tx *store.Tx, spec wire.Trigger, arrival store.PutArrivalParams) (wire.Fate, error) {
	fate := fateOf(spec, arrival.Event)
	earlier, err := tx.ArrivalByDigest(ctx, arrival.Schedule, arrival.Digest)
	// One that was filtered out may be delivered again, as the same event, once the filter lets it in.
	letIn := wire.Fate(earlier.Fate) == wire.FateFiltered && earlier.Event == arrival.Event && fate == wire.FateHeld
	if err == nil && !letIn {
		return wire.FateReplay, tx.CountReplay(ctx, earlier.Seq)
	} else if err != nil && !store.Missing(err) {
		return "", err
	}
	arrival.Time, arrival.Fate = time.Now().UnixMilli(), string(fate)
	if fate != wire.FateHeld {
		arrival.Payload = ""
	}
	if err := checkRoom(ctx, tx.Queries, arrival); err != nil {
		return "", err
	}
	return fate, tx.PutArrival(ctx, arrival)
}

func fateOf(spec wire.Trigger, event string) wire.Fate {
	name, _, _ := strings.Cut(event, ".")
	switch {
	case name == "ping":
		return wire.FatePing
	case len(spec.Events) == 0 || slices.Contains(spec.Events, name) || slices.Contains(spec.Events, event):
		return wire.FateHeld
	}
	return wire.FateFiltered
}

func checkRoom(ctx context.Context, q *store.Queries, arrival store.PutArrivalParams) error {
	recent, err := q.CountArrivalsSince(ctx, store.CountArrivalsSinceParams{Schedule: arrival.Schedule, Since: arrival.Time - time.Minute.Milliseconds(), Until: arrival.Time})
	if recent >= perMinute {
		return wire.Errorf(wire.TooMany, "this webhook takes %d deliveries a minute; send this one again later", perMinute)
	} else if err != nil || arrival.Payload == "" {
		return err
	}
	waiting, err := q.CountWaitingArrivals(ctx, arrival.Schedule)
	if waiting >= maxWaiting {
		return wire.Errorf(wire.TooMany, "%d deliveries already wait for this webhook's next run; send this one again once they have run", waiting)
	}
	return err
}

// text is what the sender meant, as UTF-8 and without the secret.
func (d Delivery) text(secret string) []byte {
	body := d.Body
	// curl calls any body a form unless it is told otherwise.
	if d.Form && bytes.HasPrefix(body, []byte("payload=")) {
		if form, err := url.ParseQuery(string(body)); err == nil && len(form) == 1 {
			body = []byte(form.Get("payload"))
		}
	}
	body, _, _ = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), body)
	return bytes.ReplaceAll(body, []byte(secret), []byte("[secret]"))
}

// eventOf joins the header's event and the body's action. It is empty unless the header is a plain name.
func eventOf(header string, body []byte) string {
	var fields struct{ Action string }
	_ = json.Unmarshal(body, &fields)
	for _, event := range []string{header + "." + fields.Action, header} {
		if isEvent(event) {
			return strings.ToLower(event)
		}
	}
	return ""
}

func describeDelivery(event string, body []byte) string {
	type delivery struct {
		Event string `json:"event,omitempty"`
		// Whole is the size of a body of which only the beginning follows.
		Whole int `json:"cutFromBytes,omitempty"`
		Body  any `json:"body"`
	}
	var compact bytes.Buffer
	if json.Compact(&compact, body) == nil {
		if body = compact.Bytes(); len(body) <= maxLine {
			if line := inert(delivery{Event: event, Body: json.RawMessage(body)}); len(line) <= maxLine {
				return line
			}
		}
	}
	return fit(min(len(body), maxLine), func(n int) any {
		if n == len(body) {
			return delivery{Event: event, Body: string(body)}
		}
		return delivery{event, len(body), strings.ToValidUTF8(string(body[:n]), "")}
	})
}
