package files

import (
	"iter"
	"slices"
)

// Files are opened a batch at a time, several batches at once, which hides the wait
// for a cold disk or a network.
const (
	filesPerBatch = 8
	batchesAtOnce = 8
)

// openAhead opens paths in the background, and yields them in order. The caller takes
// over each handle that it is given. If it stops early, the others are closed.
func (fw *follower) openAhead(paths []string) iter.Seq[openedFile] {
	return func(yield func(openedFile) bool) {
		unopened := slices.Collect(slices.Chunk(paths, filesPerBatch))
		var opening []chan []openedFile
		wanted := true
		for {
			for wanted && len(unopened) > 0 && len(opening) < batchesAtOnce {
				opening = append(opening, fw.openInBackground(unopened[0]))
				unopened = unopened[1:]
			}
			if len(opening) == 0 {
				return
			}
			for _, o := range <-opening[0] {
				if wanted {
					wanted = yield(o)
				} else if o.err == nil {
					_ = o.handle.Close()
				}
			}
			opening = opening[1:]
		}
	}
}

// openInBackground returns a channel that gets the opened paths, even after a panic.
func (fw *follower) openInBackground(paths []string) chan []openedFile {
	done := make(chan []openedFile, 1)
	go fw.sink.Guard(func() {
		batch := make([]openedFile, 0, len(paths))
		defer func() { done <- batch }()
		for _, path := range paths {
			batch = append(batch, open(path))
		}
	})
	return done
}
