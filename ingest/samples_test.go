package ingest_test

import (
	"io/fs"
	"os"
	"path"
	"testing"

	samples "github.com/tracewalk/tracewalk/sample-traces"
)

type sample struct {
	name string
	data []byte
}

// allSamples returns a small file of every format, and the sample traces.
func allSamples(tb testing.TB) (all []sample) {
	tb.Helper()
	for _, files := range []fs.FS{os.DirFS("testdata/seeds"), samples.Files} {
		err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || path.Ext(name) == ".md" {
				return err
			}
			data, err := fs.ReadFile(files, name)
			all = append(all, sample{name, data})
			return err
		})
		if err != nil {
			tb.Fatal(err)
		}
	}
	return all
}
