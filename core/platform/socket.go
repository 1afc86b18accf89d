package platform

import (
	"context"
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
)

// maxSocketPath is macOS's limit, which is the lower one.
const maxSocketPath = 103

// Listen opens a Unix socket at a path of any length, replacing a stale one.
// Closing the listener leaves the file, which may by then be a successor's.
func Listen(path string) (*net.UnixListener, error) {
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return shortened(path, func(short string) (*net.UnixListener, error) {
		listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: short, Net: "unix"})
		if err == nil {
			listener.SetUnlinkOnClose(false)
		}
		return listener, err
	})
}

// Dial connects to a Unix socket at a path of any length.
func Dial(ctx context.Context, path string) (net.Conn, error) {
	return shortened(path, func(short string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", short)
	})
}

// shortened reaches a long path through a link that lives only for the call, so
// the socket itself never sits where the system cleans up.
func shortened[T any](path string, use func(string) (T, error)) (T, error) {
	if len(path) <= maxSocketPath {
		return use(path)
	}
	var none T
	scratch, err := os.MkdirTemp("/tmp", "osmia")
	if err != nil {
		return none, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	link := filepath.Join(scratch, "d")
	if err := os.Symlink(filepath.Dir(path), link); err != nil {
		return none, err
	}
	return use(filepath.Join(link, filepath.Base(path)))
}
