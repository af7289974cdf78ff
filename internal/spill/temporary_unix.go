//go:build unix

package spill

import (
	"cmp"
	"errors"
	"os"
)

// createTemporary returns a private file that has no name, so that it goes when the process
// does. It prefers /var/tmp, because /tmp is often held in memory.
func createTemporary() (*os.File, error) {
	const pattern = "tracewalk-*"
	file, err := os.CreateTemp(cmp.Or(os.Getenv("TMPDIR"), "/var/tmp"), pattern)
	if err != nil {
		file, err = os.CreateTemp("", pattern)
	}
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
