package ingest

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/ingest/source/files"
	"github.com/tracewalk/tracewalk/ingest/source/sessionfiles"
	"github.com/tracewalk/tracewalk/internal/statefolder"
)

// ArchiveFolder is where the numbers of the store's logs are kept; see report/archive.
func (s AgentStore) ArchiveFolder() (string, error) {
	state, err := statefolder.Path()
	if err != nil {
		return "", err
	}
	return filepath.Join(state, "archive", strings.TrimPrefix(s.Input, "@")), nil
}

// existingArchive returns the ArchiveFolder, or "" if there is none.
func (s AgentStore) existingArchive() string {
	folder, _ := s.ArchiveFolder()
	if _, err := os.Stat(folder); err != nil {
		return ""
	}
	return folder
}

// Logs is a source of all that the agent itself still has, which may be nothing.
func (s AgentStore) Logs() pipeline.Source {
	return pipeline.SourceFunc(func(_ context.Context, sink *pipeline.Sink) error {
		s.readLogs(sink, existing(s.Paths), Environment{})
		return nil
	})
}

// readArchive follows the logs, so that a screen first shows the sessions that still have their content.
func readArchive(sink *pipeline.Sink, folder string, env Environment) {
	isRecording := func(names []string, isFolder bool) bool {
		return isFolder || strings.Contains(names[len(names)-1], ".jsonl")
	}
	picker := sessionfiles.NewPicker(sessionfiles.Archive, env.Since, env.NewestFirst)
	sink.Run(files.Source{Path: folder, Database: database, Wants: isRecording, Picker: picker})
}
