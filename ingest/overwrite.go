package ingest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// RefuseToOverwrite fails if output, where "-" is standard output, is a file that the
// inputs include under any name.
func RefuseToOverwrite(output string, inputs []string) error {
	target, err := os.Stat(output)
	files := foldersAbove(output)
	if output == "-" {
		target, err = os.Stdout.Stat()
		output, files = "standard output", nil
	}
	if err != nil || !target.Mode().IsRegular() {
		return nil
	}
	files = append(files, target)
	for _, input := range inputFiles(inputs) {
		if slices.ContainsFunc(files, func(file os.FileInfo) bool { return os.SameFile(file, input) }) {
			return fmt.Errorf("%s is one of the inputs, which tracewalk never writes to; choose another file", output)
		}
	}
	return nil
}

func inputFiles(inputs []string) (files []os.FileInfo) {
	paths := slices.Clone(inputs)
	for _, input := range inputs {
		source, _ := Open(input, Environment{})
		if store, ok := source.(Store); ok {
			paths = append(paths, store.Paths...)
		}
	}
	if info, err := os.Stdin.Stat(); err == nil && (len(inputs) == 0 || slices.Contains(inputs, "-")) {
		files = append(files, info)
	}
	return append(files, statAll(paths)...)
}

// foldersAbove lists the folders that hold a file, both as named and past any links.
func foldersAbove(path string) []os.FileInfo {
	var folders []string
	resolved, _ := filepath.EvalSymlinks(path)
	for _, path := range []string{path, resolved} {
		for path, _ = filepath.Abs(path); path != filepath.Dir(path); path = filepath.Dir(path) {
			folders = append(folders, filepath.Dir(path))
		}
	}
	return statAll(folders)
}

func statAll(paths []string) (files []os.FileInfo) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			files = append(files, info)
		}
	}
	return files
}
