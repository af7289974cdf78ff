// Package statefolder finds the folder where tracewalk keeps what it has recorded.
package statefolder

import (
	"os"
	"path/filepath"
	"runtime"
)

// Path returns tracewalk's own folder among those in which this system's programs keep their
// state. It may not exist yet.
func Path() (string, error) {
	folder, err := ofAllPrograms()
	if err != nil {
		return "", err
	}
	return filepath.Join(folder, "tracewalk"), nil
}

func ofAllPrograms() (string, error) {
	if folder := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(folder) {
		return folder, nil
	}
	if runtime.GOOS == "windows" {
		return os.UserCacheDir()
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "state"), err
}
