package files

import (
	"io/fs"
	"os"
	"syscall"
)

// holdsHandles is false because an open file keeps its writer from renaming or deleting it.
const holdsHandles = false

func identify(file *os.File, _ fs.FileInfo) identity {
	var info syscall.ByHandleFileInformation
	if syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info) != nil {
		return identity{}
	}
	return identity{uint64(info.VolumeSerialNumber), uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow)}
}

func hasName(fs.FileInfo) bool { return true }
