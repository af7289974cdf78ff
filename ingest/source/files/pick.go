package files

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Entry is a file that was found in a folder, and has not been read.
type Entry struct {
	Path    string
	Size    int64
	Written time.Time
}

func entryOf(path string, info fs.FileInfo) Entry {
	return Entry{Path: path, Size: info.Size(), Written: info.ModTime()}
}

// Picker chooses which of a folder's files are read, and in what order.
type Picker interface {
	// Pick returns the files to read now. One that it leaves out is offered again whenever it
	// is found again, and may be returned by any later call.
	Pick(found []Entry) []Entry
}

// pickerOf returns the Picker of the input that a path is in, or nil.
func (fw *follower) pickerOf(path string) Picker {
	const separator = string(filepath.Separator)
	for _, source := range fw.filtered {
		if strings.HasPrefix(path+separator, filepath.Clean(source.Path)+separator) {
			return source.Picker
		}
	}
	return nil
}

// readFound reads new files that were found at or under a path.
func (fw *follower) readFound(path string, found []Entry) {
	if picker := fw.pickerOf(path); picker != nil {
		// An empty file does not show yet which others it needs.
		found = slices.DeleteFunc(found, func(e Entry) bool { return e.Size == 0 })
		picked := picker.Pick(found)
		if len(picked) < len(found) {
			fw.sink.AllowEmpty()
		}
		found = picked
	}
	if len(found) == 0 {
		return
	}
	var paths []string
	var size int64
	for _, entry := range found {
		paths = append(paths, entry.Path)
		size += entry.Size
	}
	fw.sink.Expect(size)
	for o := range fw.openAhead(paths) {
		fw.report(o.path, fw.readOpened(o))
		if fw.ctx.Err() != nil {
			break
		}
	}
}
