package ingest

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/ingest/source/files"
	"github.com/tracewalk/tracewalk/internal/statefolder"
)

// Recordings is the input that stands for all that run, --proxy and --listen have recorded
// in the state folder.
const Recordings = "@runs"

// HasRecordings reports whether there is anything to read in Recordings.
func HasRecordings() bool { return len(recordingFiles()) > 0 }

func recordingFiles() (paths []string) {
	folder, err := statefolder.Path()
	if err != nil {
		return nil
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if isRecording([]string{entry.Name()}, entry.IsDir()) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

// isRecording leaves out the folders beside the recordings, which hold copies of other inputs.
func isRecording(names []string, isFolder bool) bool {
	return !isFolder && isJSONLines(names, isFolder)
}

func readRecordings(_ context.Context, sink *pipeline.Sink) error {
	folder, err := statefolder.Path()
	if err != nil {
		return err
	}
	if !sink.Following() && !HasRecordings() {
		return errors.New(Recordings + ": nothing has been recorded yet; try tracewalk run -- PROGRAM")
	}
	sink.Run(files.Source{Path: folder, Database: database, Wants: isRecording})
	return nil
}
