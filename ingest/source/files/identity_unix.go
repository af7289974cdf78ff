//go:build unix

package files

import (
	"io/fs"
	"os"
	"syscall"
)

// holdsHandles says that a file may stay open between readings.
const holdsHandles = true

func identify(_ *os.File, info fs.FileInfo) identity {
	stat := info.Sys().(*syscall.Stat_t)
	return identity{uint64(stat.Dev), stat.Ino} //nolint:unconvert // Dev has another type on other systems
}

// hasName reports whether an open file is still in some folder.
func hasName(info fs.FileInfo) bool { return info.Sys().(*syscall.Stat_t).Nlink > 0 }
