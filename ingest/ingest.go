// Package ingest opens inputs as the user names them, and reads them in every known format.
// registry.go lists the formats, and agentstores.go the places where coding agents keep
// their logs. The work is done below it:
//
//	source/...   where bytes come from
//	pipeline     from bytes to snapshots, in parallel
//	reader       what a format implements, and the tools that it is given
//	format/...   a package for each format
package ingest

import (
	"context"
	"io"
	"os"
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/ingest/source/files"
	"github.com/tracewalk/tracewalk/ingest/source/remote"
)

// Environment is what opening an input may need besides its name.
type Environment struct {
	Stdin  io.Reader
	Remote remote.Options
	// Since, unless it is zero, lets a store leave out the sessions that were last written before then.
	Since time.Time
	// NewestFirst has a store read its sessions from the newest to the oldest, not the other way.
	NewestFirst bool
	// WithoutArchive has a store read only its logs, for a question about the present.
	WithoutArchive bool
}

// Open returns the source of an input as the user named it.
func Open(input string, env Environment) (pipeline.Source, error) {
	if input == "-" {
		return pipeline.Pipe("stdin", env.Stdin), nil
	}
	if remote.IsURL(input) {
		return remote.Open(input, env.Remote)
	}
	if IsStoreName(input) {
		return openStore(input, env)
	}
	return files.Source{Path: input, Database: database}, nil
}

// Start begins to read sources in every known format.
func Start(ctx context.Context, options pipeline.Options, sources ...pipeline.Source) *pipeline.Session {
	options.Sniffers = sniffers
	return pipeline.Start(ctx, options, sources...)
}

// Load reads sources in every known format, once, to their end.
func Load(ctx context.Context, options pipeline.Options, sources ...pipeline.Source) pipeline.Update {
	options.Sniffers = sniffers
	return pipeline.Load(ctx, options, sources...)
}

// writtenLately is how long after its last write a file may still have a writer.
const writtenLately = 5 * time.Minute

// WorthWaiting reports whether inputs with no traces may yet get some, as a folder, an
// empty file or a log that is being written may. An old file of something else will not.
func WorthWaiting(update pipeline.Update, inputs []string) bool {
	if update.Done {
		return false
	}
	if update.MayGetTraces || len(update.Formats) > 0 || len(inputs) == 0 {
		return true
	}
	anyRefused := slices.ContainsFunc(update.Problems, func(p pipeline.Problem) bool { return p.Line == 0 })
	return slices.ContainsFunc(inputs, func(input string) bool {
		info, err := os.Stat(input)
		if err != nil || !info.Mode().IsRegular() {
			return true
		}
		return !anyRefused && time.Since(info.ModTime()) < writtenLately
	})
}
