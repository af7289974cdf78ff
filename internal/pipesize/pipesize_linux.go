package pipesize

import (
	"io"
	"syscall"

	"golang.org/x/sys/unix"
)

func grow(r io.Reader, size int) {
	file, ok := r.(syscall.Conn)
	if !ok {
		return
	}
	if raw, err := file.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, size) })
	}
}
