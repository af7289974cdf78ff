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
	if output == "-" {
		target, err := os.Stdout.Stat()
		if err == nil && target.Mode().IsRegular() && includesAny(inputs, []os.FileInfo{target}) {
			return overwriteError("standard output")
		}
		return nil
	}
	target, err := os.Stat(output)
	if err == nil && target.Mode().IsRegular() && includesAny(inputs, append(foldersAbove(output), target)) {
		return overwriteError(output)
	}
	return nil
}

func overwriteError(output string) error {
	return fmt.Errorf("%s is one of the inputs, which tracewalk never writes to; choose another file", output)
}

// includesAny reports whether one of the inputs is one of these files or folders.
func includesAny(inputs []string, files []os.FileInfo) bool {
	for _, input := range inputFiles(inputs) {
		if slices.ContainsFunc(files, func(file os.FileInfo) bool { return os.SameFile(file, input) }) {
			return true
		}
	}
	return false
}

// inputFiles returns the files and folders that the inputs name, standard input included.
func inputFiles(inputs []string) (files []os.FileInfo) {
	paths := slices.Clone(inputs)
	if slices.Contains(inputs, Recordings) {
		paths = append(paths, recordingFiles()...)
	}
	for _, input := range inputs {
		for _, store := range KnownAgentStores() {
			if input == store.Input || input == AllStores {
				paths = append(paths, store.Paths...)
			}
		}
	}
	readsStdin := len(inputs) == 0 || slices.Contains(inputs, "-")
	if info, err := os.Stdin.Stat(); err == nil && readsStdin {
		files = append(files, info)
	}
	return append(files, statAll(paths)...)
}

// foldersAbove lists the folders that hold a file, both as named and past any links.
func foldersAbove(path string) []os.FileInfo {
	var folders []string
	resolved, _ := filepath.EvalSymlinks(path)
	for _, path := range []string{path, resolved} {
		current, _ := filepath.Abs(path)
		for current != filepath.Dir(current) {
			current = filepath.Dir(current)
			folders = append(folders, current)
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
