// Package archive keeps the numbers of coding agents' logs, for when the agents delete them.
//
// An archive is a folder of compressed recordings, which docs/coding-agents.md describes. It is a stored
// format: what any version has written must stay readable.
//
// Three things make it safe without a lock. A file appears whole or not at all. No file is ever
// changed or removed, so no run can lose what another wrote. And a span keeps the ids that its
// log gave it, so that its copies merge when they are read, in however many files they are.
package archive

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/redact"
)

// policy lets through what must be whole to match the logs, to price a call and to group by project.
var policy = privacy.Policy{Keep: []string{"trace_id", "span_id", "session_id", "model", "project"}}

// Added counts the turns that were new or had changed, and their sessions.
type Added struct{ Sessions, Turns int }

// Add writes to an archive the turns of a snapshot that it lacks: one new file for each session.
func Add(ctx context.Context, folder string, snapshot *model.Snapshot) (added Added, err error) {
	files, err := prepare(folder)
	if err != nil {
		return added, err
	}
	encoder := redact.NewEncoder(snapshot.Symbols(), policy)
	for session, turns := range bySession(snapshot) {
		if err := ctx.Err(); err != nil {
			return added, err
		}
		key := shortHash([]byte(session))
		news := newLines(encoder, turns, linesIn(files[key]))
		if news.turns == 0 {
			continue
		}
		if err := news.write(filepath.Join(folder, key+"."+shortHash(news.lines)+".jsonl.gz")); err != nil {
			return added, err
		}
		added.Sessions++
		added.Turns += news.turns
	}
	return added, nil
}

// A file is written under a name with this prefix. One that is older than any run takes was
// left by a run that was killed.
const (
	temporaryPrefix = ".writing-"
	abandonedAfter  = time.Hour
)

// prepare makes the folder, clears away abandoned files, and returns the paths of the others
// by the key of their session.
func prepare(folder string) (map[string][]string, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(folder)
	files := map[string][]string{}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if !strings.HasPrefix(entry.Name(), temporaryPrefix) {
			key, _, _ := strings.Cut(entry.Name(), ".")
			files[key] = append(files[key], path)
		} else if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.Remove(path) // another run may have done so
		}
	}
	return files, err
}

func bySession(snapshot *model.Snapshot) map[string][]model.Trace {
	sessions := map[string][]model.Trace{}
	for _, turn := range snapshot.ByTime() {
		session := snapshot.Text(turn.Scope().Session)
		sessions[session] = append(sessions[session], turn)
	}
	return sessions
}

func shortHash(data []byte) string {
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%x", sum[:8])
}

// lineSet holds lines without their pseudonyms, which are different in each run.
type lineSet map[string]bool

func (set lineSet) has(line []byte) bool { return set[field.WithoutPseudonyms(bytestring.View(line))] }

// linesIn passes over a file that cannot be read, so that what the logs still have of it is kept again.
func linesIn(paths []string) lineSet {
	set := lineSet{}
	for _, path := range paths {
		data, err := readCompressed(path)
		if err != nil {
			continue
		}
		for line := range strings.Lines(bytestring.View(data)) {
			set[field.WithoutPseudonyms(line)] = true
		}
	}
	return set
}

func readCompressed(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(unpacked)
}

// addition is the content of a new file.
type addition struct {
	lines []byte
	turns int
	end   int64 // of the latest turn
}

// newLines encodes each turn on lines of its own, and keeps those that are not known.
func newLines(encoder *redact.Encoder, turns []model.Trace, known lineSet) (news addition) {
	for _, turn := range turns {
		for r := range turn.AsStored() {
			r.Flags |= record.Archived
			encoder.Add(&r, record.Detail{})
		}
		before := len(news.lines)
		for line := range bytes.Lines(encoder.Lines()) {
			if !known.has(line) {
				news.lines = append(news.lines, line...)
			}
		}
		if len(news.lines) > before {
			news.turns++
			news.end = max(news.end, turn.End())
		}
	}
	return news
}

// write makes the file, and dates it as its latest turn, so that --since can pass over it.
func (a addition) write(path string) error {
	file, err := os.CreateTemp(filepath.Dir(path), temporaryPrefix+"*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	packed := gzip.NewWriter(file)
	_, err = packed.Write(a.lines)
	if err := errors.Join(err, packed.Close(), file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(file.Name(), path); err != nil || a.end == 0 {
		return err
	}
	return os.Chtimes(path, time.Time{}, time.Unix(0, a.end))
}
