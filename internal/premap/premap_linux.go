package premap

import "golang.org/x/sys/unix"

// populate is only a hint, which kernels before 5.14 refuse.
func populate(pages []byte) { _ = unix.Madvise(pages, unix.MADV_POPULATE_WRITE) }
