package platform

import (
	"errors"
	"net"
)

// PeerPID is the process at the other end of a Unix socket.
func PeerPID(conn *net.UnixConn) (int, error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return 0, err
	}
	var pid int
	var failure error
	err = raw.Control(func(fd uintptr) { pid, failure = peerPID(int(fd)) })
	return pid, errors.Join(err, failure)
}
