package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	rest "github.com/google/go-github/v93/github"

	"osmia/core/wire"
)

var (
	// ErrNoGH is the failure of everything on a machine without gh.
	ErrNoGH = wire.Errorf(wire.Invalid, "gh, the GitHub CLI, is not on your login shell's PATH; install it, then run gh auth login")
	// ErrNotCached is the failure of a Cached read that GitHub has not answered before.
	ErrNotCached = wire.Errorf(wire.NotFound, "that has not been fetched from GitHub yet")
	// ErrSignedOut is matched, with errors.Is, by the failure for a host where gh has no token that works.
	ErrSignedOut = errors.New("signed out")
	// ErrUnsure is matched by the failure of a write that may yet have happened. The same key settles it.
	ErrUnsure = errors.New("the write may have happened")
)

// kindError is a wire.Error that errors.Is can tell from others.
type kindError struct {
	kind   error
	worded *wire.Error
}

func (e kindError) Error() string   { return e.worded.Message }
func (e kindError) Unwrap() []error { return []error{e.worded, e.kind} }

// Its code is not Unauthorized, which tells a client that its own sign-in to Osmia has ended.
func signedOut(host string) error {
	return kindError{ErrSignedOut, wire.Errorf(wire.Forbidden, "gh is not signed in to %s; run gh auth login --hostname %[1]s", host)}
}

// status is that of GitHub's refusal, or 0 for any other error.
func status(err error) int {
	if refusal, ok := errors.AsType[*rest.ErrorResponse](err); ok {
		return refusal.Response.StatusCode
	}
	return 0
}

func (s *session) explain(ctx context.Context, subject any, err error) error {
	if err == nil || ctx.Err() != nil {
		return err
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	if _, worded := errors.AsType[*wire.Error](err); worded {
		return err
	}
	refusal, ok := errors.AsType[*rest.ErrorResponse](err)
	if !ok {
		return wire.Errorf(wire.Unreachable, "%s did not answer (%v); check the network and try again", s.host, err)
	}
	switch code, said := refusal.Response.StatusCode, reasons(refusal); {
	case code == http.StatusUnauthorized:
		return signedOut(s.host)
	case code == http.StatusNotFound || code == http.StatusGone:
		return wire.Errorf(wire.NotFound, "%v is not on %s, or your account has no access to it; check the name and gh auth status", subject, s.host)
	case code == http.StatusForbidden:
		return wire.Errorf(wire.Forbidden, "%s denies your account that on %v: %s", s.host, subject, said)
	case code == http.StatusConflict || code == http.StatusMethodNotAllowed:
		return wire.Errorf(wire.Conflict, "%s refused that on %v: %s", s.host, subject, said)
	case code >= http.StatusInternalServerError:
		return wire.Errorf(wire.Unreachable, "%s failed with status %d; try again later", s.host, code)
	default:
		return wire.Errorf(wire.Invalid, "%s refused that on %v: %s", s.host, subject, said)
	}
}

// reasons prefers the details, since the message above them is only "Validation Failed".
func reasons(refusal *rest.ErrorResponse) string {
	var details []string
	for _, detail := range refusal.Errors {
		details = append(details, cmp.Or(detail.Message, detail.Field+" is "+detail.Code))
	}
	return fmt.Sprintf("%.500s", cmp.Or(strings.Join(details, "; "), refusal.Message, refusal.Response.Status))
}
