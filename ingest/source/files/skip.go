package files

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// skips reports whether an entry of a folder is not to be read.
func (fw *follower) skips(path string, info fs.FileInfo) bool {
	const separator = string(filepath.Separator)
	for _, source := range fw.filtered {
		below, inside := strings.CutPrefix(path, filepath.Clean(source.Path)+separator)
		if inside && source.Wants != nil && !source.Wants(strings.Split(below, separator), info.IsDir()) {
			return true
		}
	}
	name := filepath.Base(path)
	if info.IsDir() {
		return strings.HasPrefix(name, ".") || name == "node_modules" || isClaudeToolResults(path)
	}
	return isPipe(info) || isTemporary(name)
}

// isClaudeToolResults reports whether a folder is SESSION-UUID/tool-results. There Claude
// Code saves what its tools printed, which may look like traces.
func isClaudeToolResults(path string) bool {
	const dashesInUUID = 4
	parent := filepath.Base(filepath.Dir(path))
	return filepath.Base(path) == "tool-results" && strings.Count(parent, "-") == dashesInUUID
}

// temporarySuffixes end the names of unfinished downloads, editors' copies and SQLite's side files.
var temporarySuffixes = []string{".tmp", ".temp", ".part", ".partial", ".crdownload", ".swp", "~", "-wal", "-shm", "-journal"}

// isTemporary reports whether a name is that of a file on its way to replacing
// another, or of one that belongs to a database.
func isTemporary(name string) bool {
	hasSuffix := slices.ContainsFunc(temporarySuffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
	isPythons := len(name) == len("tmp12345678") && strings.HasPrefix(name, "tmp") && !strings.Contains(name, ".")
	isNumbered := strings.HasSuffix(strings.TrimRight(name, "0123456789abcdef.-_"), ".tmp") // as in run.jsonl.tmp.4f2a
	return hasSuffix || isPythons || isNumbered || strings.HasPrefix(name, ".tmp")
}
