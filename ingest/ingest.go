// Package ingest opens inputs and recognises their formats. The packages below it
// read one family of formats each, or one kind of source.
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
}

// Open returns the source of an input as the user named it.
func Open(input string, env Environment) (pipeline.Source, error) {
	if input == "-" {
		return pipeline.Pipe("stdin", env.Stdin), nil
	}
	if remote.IsURL(input) {
		return remote.Open(input, env.Remote)
	}
	if isStoreName(input) {
		return openStore(input)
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
func WorthWaiting(u pipeline.Update, inputs []string) bool {
	refused := slices.ContainsFunc(u.Problems, func(p pipeline.Problem) bool { return p.Line == 0 })
	mayFill := func(input string) bool {
		info, err := os.Stat(input)
		return err != nil || !info.Mode().IsRegular() || !refused && time.Since(info.ModTime()) < writtenLately
	}
	return !u.Done && (u.Promising || len(u.Formats) > 0 || len(inputs) == 0 || slices.ContainsFunc(inputs, mayFill))
}
