package spill

import (
	"crypto/rand"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// createTemporary returns a private file that the system deletes when the process ends.
func createTemporary() (*os.File, error) {
	path := filepath.Join(os.TempDir(), "tracewalk-"+rand.Text())
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}
