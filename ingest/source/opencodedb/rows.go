package opencodedb

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"
	"github.com/ncruces/go-sqlite3"

	"github.com/tracewalk/tracewalk/internal/jsontree"
)

// exporter writes a store's rows as opencode export would. After the first time, it
// writes only the messages that have changed.
//
// A message's time of update does not change with its parts. So a message is watched,
// which is to say read again each time, until it is complete and a while has passed.
type exporter struct {
	writer  exportWriter
	latest  int64                   // the latest time of update so far
	watched map[string]messageState // by id

	// Unless since is 0, only the sessions that bear on the time from then on are written, each of them whole.
	since int64
	begun map[string]bool // those that have been, by id
}

// messageState is a message as it was last read.
type messageState struct {
	hash     uint64
	updated  int64
	complete bool
}

// lateParts is how long after a message's last update, in milliseconds, parts may be added to it.
const lateParts = 5000

// mayChange reports whether the message needs watching, given the store's latest time of update.
func (m messageState) mayChange(latest int64) bool {
	return !m.complete || m.updated >= latest-lateParts
}

func (e *exporter) export(conn *sqlite3.Conn) error {
	// One transaction, so that all queries see the same rows. It also shows up a broken file.
	if err := conn.Exec("BEGIN; SELECT 1 FROM sqlite_schema LIMIT 1"); err != nil {
		return err
	}
	defer e.writer.flush()
	layouts := layoutsOf(conn)
	if layouts == nil {
		return errForeign
	}
	s := scan{exporter: e, latest: e.latest, toWatch: map[string]messageState{}, recent: map[string]bool{}}
	for _, l := range layouts {
		if err := s.findRecentSessions(conn, l); err != nil {
			return err
		}
	}
	for _, l := range layouts {
		if err := s.read(conn, l); err != nil {
			return err
		}
	}
	maps.DeleteFunc(s.toWatch, func(_ string, m messageState) bool { return !m.mayChange(s.latest) })
	e.latest = s.latest
	e.watched = s.toWatch
	e.begun = s.recent
	return nil
}

// scan is one reading of what has changed. The exporter takes over its results only if it succeeds.
type scan struct {
	exporter *exporter
	latest   int64
	toWatch  map[string]messageState
	recent   map[string]bool // the sessions to be written whole, if the exporter leaves some out

	sessions *sqlite3.Stmt
	parts    *sqlite3.Stmt // nil if they are inside the messages
	session  string        // the id of the one being written
	message  []byte        // the JSON of the current row
}

func (s *scan) findRecentSessions(conn *sqlite3.Conn, l layout) error {
	if s.exporter.since == 0 {
		return nil
	}
	sessions, _, err := conn.Prepare(l.recentSessionsQuery())
	if err != nil {
		return err
	}
	defer sessions.Close()
	if err := sessions.BindInt64(1, s.exporter.since); err != nil {
		return err
	}
	for sessions.Step() {
		s.recent[sessions.ColumnText(0)] = true
	}
	return sessions.Err()
}

// read writes the changed messages of one layout.
func (s *scan) read(conn *sqlite3.Conn, l layout) error {
	messages, _, err := conn.Prepare(l.messageQuery)
	if err != nil {
		return err
	}
	defer messages.Close()
	s.sessions, _, err = conn.Prepare("SELECT * FROM " + l.sessionTable + " WHERE id = ?")
	if err != nil {
		return err
	}
	defer s.sessions.Close()
	s.parts, _, err = conn.Prepare(l.partQuery) // an empty query gives nil
	if err != nil {
		return err
	}
	defer s.parts.Close()
	s.session = ""

	notBegun := maps.Clone(s.recent)
	maps.DeleteFunc(notBegun, func(id string, _ bool) bool { return s.exporter.begun[id] })
	err = errors.Join(
		messages.BindInt64(1, max(s.exporter.latest-lateParts, s.exporter.since)),
		messages.BindRawText(2, listOfKeys(s.exporter.watched)),
		messages.BindRawText(3, listOfKeys(notBegun)))
	if err != nil {
		return err
	}
	for messages.Step() {
		if err := s.addRow(messages); err != nil {
			return err
		}
	}
	return messages.Err()
}

func listOfKeys[V any](table map[string]V) []byte {
	list, _ := json.Marshal(slices.AppendSeq([]string{}, maps.Keys(table))) // strings always encode
	return list
}

// addRow writes a row's message, unless it is the same as last time.
func (s *scan) addRow(row *sqlite3.Stmt) error {
	id := row.ColumnText(columnID)
	data := row.ColumnRawText(columnData)
	// These only steer polling and grouping, so a false match costs nothing but time.
	isPrompt := !bytes.Contains(data, []byte(`"tokens"`))
	complete := isPrompt || s.parts == nil || bytes.Contains(data, []byte(`"completed"`))
	if err := s.buildMessage(id, row.ColumnRawText(columnExtraMembers), data); err != nil {
		return err
	}
	state := messageState{hash: xxhash.Sum64(s.message), updated: row.ColumnInt64(columnUpdated), complete: complete}
	s.latest = max(s.latest, state.updated)
	if state.mayChange(s.latest) {
		s.toWatch[id] = state
	}
	if s.exporter.watched[id].hash == state.hash {
		return nil
	}
	if session := row.ColumnText(columnSession); session != s.session {
		info, err := s.sessionInfo(session)
		if err != nil {
			return err
		}
		s.session = session
		s.exporter.writer.setSession(info)
	}
	s.exporter.writer.write(s.message, isPrompt)
	return nil
}

// buildMessage sets s.message to a message and its parts, as an export lists them.
func (s *scan) buildMessage(id string, extraMembers, data []byte) error {
	if s.parts == nil {
		s.message = appendMerged(s.message[:0], extraMembers, data)
		return nil
	}
	s.message = append(s.message[:0], `{"info":`...)
	s.message = appendMerged(s.message, extraMembers, data)
	s.message = append(s.message, `,"parts":[`...)
	if err := s.parts.BindText(1, id); err != nil {
		return err
	}
	for s.parts.Step() {
		s.message = appendMerged(s.message, s.parts.ColumnRawText(0), s.parts.ColumnRawText(1))
		s.message = append(s.message, ',')
	}
	s.message = bytes.TrimSuffix(s.message, []byte(","))
	s.message = append(s.message, "]}"...)
	return errors.Join(s.parts.Err(), s.parts.Reset())
}

// sessionKeys gives the export's name for each text column that is read.
var sessionKeys = map[string]string{
	"parent_id": "parentID",
	"directory": "directory",
	"title":     "title",
	"version":   "version",
	"agent":     "agent",
}

// sessionInfo returns a session's description as JSON. Its columns differ between versions.
func (s *scan) sessionInfo(id string) ([]byte, error) {
	if err := s.sessions.BindText(1, id); err != nil {
		return nil, err
	}
	info := jsontree.AppendQuoted([]byte(`{"id":`), id)
	for s.sessions.Step() {
		for i := range s.sessions.ColumnCount() {
			if column := s.sessions.ColumnName(i); column == "time_created" {
				info = fmt.Appendf(info, `,"time":{"created":%d}`, s.sessions.ColumnInt64(i))
			} else if key, ok := sessionKeys[column]; ok {
				info = fmt.Appendf(info, `,"%s":`, key)
				info = jsontree.AppendQuoted(info, s.sessions.ColumnText(i))
			}
		}
	}
	return append(info, '}'), errors.Join(s.sessions.Err(), s.sessions.Reset())
}

// appendMerged appends one JSON object with the members of two. The first must have some.
func appendMerged(dst, first, second []byte) []byte {
	dst = append(dst, first...)
	afterBrace := bytes.TrimPrefix(bytes.TrimSpace(second), []byte("{"))
	afterBrace = bytes.TrimSpace(afterBrace)
	if len(afterBrace) <= len("}") {
		return dst
	}
	dst[len(dst)-1] = ',' // in place of the first one's closing brace
	return append(dst, afterBrace...)
}
