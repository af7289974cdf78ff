package pipeline

import (
	"io"
	"syscall"

	"golang.org/x/sys/unix"
)

// widen lets a pipe hold several blocks, so that its writer goes on while the cores
// are decoding. Anything but a pipe refuses, and is read as it is.
func widen(r io.Reader) {
	if file, ok := r.(syscall.Conn); ok {
		if raw, err := file.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 4*blockSize) })
		}
	}
}
