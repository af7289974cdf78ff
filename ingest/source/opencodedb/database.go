// Package opencodedb reads and follows OpenCode's SQLite store, without ever writing to it.
// It turns the rows into the text of opencode export, which that format then decodes.
//
//   - database.go opens the store and polls it.
//   - layout.go knows the tables of each version.
//   - rows.go finds the messages that have changed, and exportwriter.go writes them.
package opencodedb

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/tracewalk/tracewalk/ingest/jsontext"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/throttle"
)

// Opener returns a function that gives the source of an SQLite file, from its path and its
// first bytes, or nil for any other file. The source's text is decoded as the format export.
//
// A stray file is one that was found in a folder. If it is not OpenCode's, it is passed over quietly.
// Unless since is zero, the sessions that do not bear on the time from then on are left out.
func Opener(export *reader.Format, since time.Time) func(path string, head []byte, stray bool) pipeline.Source {
	syntax := jsontext.New([]*reader.Format{export})
	return func(path string, head []byte, stray bool) pipeline.Source {
		if !bytes.HasPrefix(head, []byte("SQLite format 3\x00")) {
			return nil
		}
		return database{path: path, stray: stray, since: since, syntax: syntax}
	}
}

type database struct {
	path   string
	stray  bool
	since  time.Time
	syntax reader.Syntax
}

var errForeign = errors.New("an SQLite database, but not OpenCode's")

// polling keeps the reading of changes to a small share of a core, however large the store.
var polling = throttle.Policy{Factor: 10, Shortest: 200 * time.Millisecond}

// busyTimeout is how long a reading waits for a lock that OpenCode holds.
const busyTimeout = 2 * time.Second

// Read implements pipeline.Source.
func (d database) Read(ctx context.Context, sink *pipeline.Sink) error {
	// As with a stray file, nothing is amiss if a part of the store has no traces.
	isPart := !d.since.IsZero()
	stream := sink.Open(pipeline.Input{Name: d.path, Stray: d.stray || isPart, Syntax: d.syntax})
	defer stream.Close()
	rows := &exporter{writer: exportWriter{push: stream.Push}}
	if isPart {
		rows.since = max(d.since.UnixMilli(), 0)
		sink.AllowEmpty()
	}
	read := d.fileState()
	switch err := d.export(ctx, rows); {
	case errors.Is(err, errForeign) && d.stray:
		// It is some other program's, and nobody asked for it by name.
	case err != nil:
		stream.Fail(err)
	case sink.Following():
		sink.CaughtUp()
		d.follow(ctx, sink, rows, read)
	}
	return nil
}

// follow exports again whenever the files differ from those last read, until ctx ends.
func (d database) follow(ctx context.Context, sink *pipeline.Sink, rows *exporter, read fileState) {
	rest := polling.Shortest
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(rest):
		}
		began := time.Now()
		if current := d.fileState(); current != read {
			if err := d.export(ctx, rows); err != nil {
				// It may be a migration or a checkpoint under way, so it is tried again.
				sink.SetStatus(d.path, fmt.Sprintf("%s: %v", d.path, err))
			} else {
				sink.SetStatus(d.path, "")
				// File times are coarse: a write just after this reading may not change them.
				if time.Since(current.modified) > time.Second {
					read = current
				}
			}
		}
		rest = polling.Rest(time.Since(began))
	}
}

// fileState describes the store and its write-ahead log together. It changes when they do.
type fileState struct {
	modified time.Time
	size     int64
}

func (d database) fileState() fileState {
	var state fileState
	for _, path := range []string{d.path, d.path + "-wal"} {
		info, err := os.Stat(path)
		if err != nil {
			continue
		}
		state.size += info.Size()
		if info.ModTime().After(state.modified) {
			state.modified = info.ModTime()
		}
	}
	return state
}

// export opens the store for one reading, so that it holds no lock while OpenCode writes.
func (d database) export(ctx context.Context, rows *exporter) error {
	path, err := filepath.EvalSymlinks(d.path)
	if err != nil {
		return err
	}
	log, err := os.Stat(path + "-wal")
	hasLog := err == nil
	mode := "mode=ro"
	switch {
	case hasLog && exists(path+"-shm"):
		// The store is in use, and can be read like any other.
	case hasLog && log.Size() > 0:
		folder, err := os.MkdirTemp("", "tracewalk-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(folder)
		path, err = copyStore(path, folder)
		if err != nil {
			return err
		}
	default:
		// Any other way of opening a store at rest would make its -wal and -shm files.
		mode = "immutable=1"
	}
	conn, err := open(path, mode)
	if err != nil {
		return err
	}
	defer conn.Close()
	conn.SetInterrupt(ctx)
	return errors.Join(conn.BusyTimeout(busyTimeout), rows.export(conn))
}

func open(path, mode string) (*sqlite3.Conn, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: mode}
	return sqlite3.OpenFlags(address.String(), sqlite3.OPEN_READONLY|sqlite3.OPEN_URI)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// copyStore is for a store that was copied with its log but not the log's index, which
// SQLite would make beside it.
func copyStore(path, folder string) (string, error) {
	copied := filepath.Join(folder, "store.db")
	return copied, errors.Join(copyFile(path, copied), copyFile(path+"-wal", copied+"-wal"))
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
