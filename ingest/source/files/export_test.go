package files

import (
	"context"
	"time"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
)

// Manual follows paths with no events and no timer: it checks them when it is told to.
type Manual struct {
	Paths []string
	// NoHandles closes files between readings, as on Windows.
	NoHandles bool
	// Look takes a status to show once all that there is has been read.
	Look chan string
}

func noDatabase(string, []byte, bool) pipeline.Source { return nil }

// Read implements pipeline.Source.
func (m Manual) Read(ctx context.Context, sink *pipeline.Sink) error {
	fw := pipeline.Shared[follower](sink)
	fw.start(ctx, sink, Source{Database: noDatabase})
	fw.looping, fw.keepsHandles = true, fw.keepsHandles && !m.NoHandles
	defer fw.stop()
	for _, path := range m.Paths {
		if _, err := fw.add(ctx, sink, Source{Path: path}); err != nil {
			return err
		}
	}
	sink.CaughtUp()
	for {
		select {
		case <-ctx.Done():
			return nil
		case status := <-m.Look:
			// Stand in for the time that passes between two changes.
			for _, f := range fw.files {
				f.nextReading = time.Time{}
			}
			for _, known := range fw.folders {
				known.nextListing = time.Time{}
			}
			fw.poll()
			sink.SetStatus("~", status)
		}
	}
}

// AfterOverflow is a Source that has no timer, and loses the events of change.
func AfterOverflow(path string, change func()) pipeline.Source {
	return pipeline.SourceFunc(func(ctx context.Context, sink *pipeline.Sink) error {
		fw := pipeline.Shared[follower](sink)
		defer fw.stop()
		_, err := fw.add(ctx, sink, Source{Path: path, Database: noDatabase})
		clear(fw.watcher.names)
		change()
		fw.watcher.markLost()
		fw.checkEvents()
		return err
	})
}

// WithoutEvents is a Source on a mount that sends no events.
func WithoutEvents(path string) pipeline.Source {
	return pipeline.SourceFunc(func(ctx context.Context, sink *pipeline.Sink) error {
		fw := pipeline.Shared[follower](sink)
		fw.looping = true
		defer fw.stop()
		_, err := fw.add(ctx, sink, Source{Path: path, Database: noDatabase})
		sink.CaughtUp()
		fw.loop()
		return err
	})
}
