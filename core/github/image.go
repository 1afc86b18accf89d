package github

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"osmia/core/wire"
)

const (
	maxImageBytes = 25 << 20
	imageLife     = 24 * time.Hour
	maxRedirects  = 5
)

// Image fetches a picture that the host itself serves: an attachment, an avatar or a file of a repository.
// Any other address is refused, since fetching it would tell its author who is reading. SVG is refused too, as it can hold scripts.
func (c *Client) Image(ctx context.Context, host, address string) (wire.FileSide, error) {
	return ask(ctx, c, host, "that image", func(s *session) (wire.FileSide, error) {
		target, err := url.Parse(address)
		if err != nil || !s.serves(target) {
			return wire.FileSide{}, wire.Errorf(wire.Invalid, "that image is not hosted by %s, so it is not fetched; open it in a browser", host)
		}
		key := s.key("image", address)
		known, ok := s.cache.get(key)
		if !ok || time.Since(known.Time) > imageLife {
			if known.Body, err = s.download(ctx, target); err != nil {
				return wire.FileSide{}, err
			}
			if known.Type = http.DetectContentType(known.Body); !strings.HasPrefix(known.Type, "image/") {
				return wire.FileSide{}, wire.Errorf(wire.Invalid, "that is not a PNG, JPEG, GIF or WebP image; open it in a browser")
			}
			s.cache.put(key, known)
		}
		return wire.FileSide{Size: int64(len(known.Body)), Type: known.Type, Data: known.Body}, nil
	})
}

// serves reports whether an address is on one of the host's own names.
func (s *session) serves(u *url.URL) bool {
	name := strings.ToLower(u.Host)
	own := name == s.host || strings.HasSuffix(name, "."+s.host) || s.host == Public && strings.HasSuffix(name, ".githubusercontent.com")
	return own && u.Scheme == "https" && u.User == nil
}

// trusts is narrower: other names of the host, such as that of its Pages, serve what users wrote.
func (s *session) trusts(u *url.URL) bool {
	name := strings.ToLower(u.Host)
	return name == s.host || name == "raw."+s.host || name == "media."+s.host || s.host == Public && name == "raw.githubusercontent.com"
}

// stores reports whether an address is in the buckets where github.com keeps attachments. It redirects there with a signed address.
func (s *session) stores(u *url.URL) bool {
	return cloud(s.host) && u.Scheme == "https" && strings.HasPrefix(u.Host, "github-production-") && strings.HasSuffix(u.Host, ".s3.amazonaws.com")
}

func (s *session) download(ctx context.Context, target *url.URL) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for range maxRedirects {
		request := (&http.Request{URL: target, Header: http.Header{}}).WithContext(ctx)
		if s.trusts(target) {
			request.Header.Set("Authorization", "token "+s.token)
		}
		answer, err := s.network.RoundTrip(request)
		if err != nil {
			return nil, err
		}
		body, err := readBody(answer, maxImageBytes)
		if err != nil || answer.StatusCode == http.StatusOK {
			return body, err
		}
		if target, err = answer.Location(); err != nil {
			return nil, wire.Errorf(wire.NotFound, "%s answered %d for that image; open it in a browser", s.host, answer.StatusCode)
		}
		if !s.serves(target) && !s.stores(target) {
			break
		}
	}
	return nil, wire.Errorf(wire.Invalid, "that image's address leads away from %s, so it is not fetched; open it in a browser", s.host)
}
