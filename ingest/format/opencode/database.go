package opencode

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
)

// Database returns the source of an SQLite file, or nil for any other. A stray one
// that is not OpenCode's is passed over quietly.
func Database(path string, head []byte, stray bool) pipeline.Source {
	if !bytes.HasPrefix(head, []byte("SQLite format 3\x00")) {
		return nil
	}
	return database{path, stray}
}

type database struct {
	path  string
	stray bool
}

// exports is the syntax of what the store's rows are turned into.
var exports = jsontext.New([]*reader.Format{Export})

var errForeign = errors.New("an SQLite database, but not OpenCode's")

const (
	pollEvery = 200 * time.Millisecond
	// restFactor keeps polling to a small share of a core, however large the store.
	restFactor = 10
)

// Read implements pipeline.Source.
func (d database) Read(ctx context.Context, sink *pipeline.Sink) error {
	stream := sink.Open(pipeline.Input{Name: d.path, Stray: d.stray, Syntax: exports})
	defer stream.Close()
	rows, stamp := &exporter{push: stream.Push}, d.stamp()
	switch err := d.query(ctx, rows); {
	case errors.Is(err, errForeign) && d.stray:
		return nil
	case err != nil:
		stream.Fail(err)
		return nil
	case !sink.Following():
		return nil
	}
	sink.CaughtUp()
	for rest := pollEvery; ; {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(rest):
		}
		rest = pollEvery
		if now, began := d.stamp(), time.Now(); now != stamp {
			// A failure may be a migration or a checkpoint under way, so it is tried again.
			if err := d.query(ctx, rows); err != nil {
				sink.SetStatus(d.path, fmt.Sprintf("%s: %v", d.path, err))
			} else {
				sink.SetStatus(d.path, "")
				// File times are coarse: a write just after this reading may not change them.
				if time.Since(now.latest) > time.Second {
					stamp = now
				}
			}
			rest = max(rest, restFactor*time.Since(began))
		}
	}
}

// stamp changes when the store does.
type stamp struct {
	latest time.Time
	size   int64
}

func (d database) stamp() (s stamp) {
	for _, path := range []string{d.path, d.path + "-wal"} {
		if info, err := os.Stat(path); err == nil {
			if s.size += info.Size(); info.ModTime().After(s.latest) {
				s.latest = info.ModTime()
			}
		}
	}
	return s
}

// query opens the store for one reading, so that it holds nothing while OpenCode writes.
func (d database) query(ctx context.Context, rows *exporter) error {
	path, err := filepath.EvalSymlinks(d.path)
	if err != nil {
		return err
	}
	// Any other way of opening a store at rest would make its -wal and -shm files.
	mode := "immutable=1"
	if info, err := os.Stat(path + "-wal"); err == nil && exists(path+"-shm") {
		mode = "mode=ro"
	} else if err == nil && info.Size() > 0 {
		folder, err := os.MkdirTemp("", "tracewalk-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(folder)
		if path, err = copyStore(path, folder); err != nil {
			return err
		}
		mode = "mode=ro"
	}
	conn, err := open(path, mode)
	if err != nil {
		return err
	}
	defer conn.Close()
	conn.SetInterrupt(ctx)
	return errors.Join(conn.BusyTimeout(2*time.Second), rows.export(conn))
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
