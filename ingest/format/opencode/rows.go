package opencode

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"
	"github.com/ncruces/go-sqlite3"

	"github.com/tracewalk/tracewalk/ingest/reader"
)

// exporter writes a store's rows as opencode export would: a line for each message, or
// for a prompt and its first reply. After the first time it writes only what has changed.
type exporter struct {
	push func(block []byte)

	since   int64              // the latest time_updated so far
	watched map[string]version // the messages whose parts may yet change
	info    []byte             // the session being written
	block   []byte
	open    bool // its last line holds a prompt, and has room for the reply
}

// version is a message as it was last written.
type version struct {
	hash    uint64
	updated int64
	settled bool
}

const (
	blockSize = 256 << 10
	// slack is how long after a message's last update, in milliseconds, parts may be added to it.
	slack = 5000
)

// The queries of messages give an id, a session, a time of update, data, and the members
// that the data lacks. Their parameters are a time and a list of watched ids.
const (
	changed = ` WHERE (m.time_updated >= ?1 OR m.id IN (SELECT value FROM json_each(?2))) `

	messagesV1 = `SELECT m.id, m.session_id, m.time_updated, m.data, json_object('id', m.id) FROM message m` + changed
	orderV1    = ` ORDER BY m.session_id, m.time_created, m.id`
	partsV1    = `SELECT json_object('id', id), data FROM part WHERE message_id = ? ORDER BY id`

	messagesV2 = `SELECT m.id, m.session_id, m.time_updated, m.data, json_object('id', m.id, 'type', m.type, 'parentID',
		(SELECT u.id FROM session_message u WHERE u.session_id = m.session_id AND u.type = 'user' AND u.seq < m.seq
		ORDER BY u.seq DESC LIMIT 1)) FROM session_message m` + changed
	orderV2 = ` ORDER BY m.session_id, m.seq`

	// Version 2 copies the old rows under the same ids, and may leave them there.
	notCopied = `AND m.id NOT IN (SELECT id FROM session_message)`
	// Version 1 may mirror its sessions into the new table.
	notMirrored = `AND NOT EXISTS (SELECT 1 FROM message old WHERE old.session_id = m.session_id)`
)

// layout is how one version keeps its messages.
type layout struct {
	sessions string // a table
	messages string // a query
	parts    string // a query, if they are not inside the messages
}

func layouts(conn *sqlite3.Conn) (found []layout) {
	has := func(table string) bool {
		_, _, _, _, _, err := conn.TableColumnMetadata("main", table, "time_created")
		return err == nil
	}
	switch old := has("session") && has("message") && has("part"); {
	case has("session_v2") && has("session_message"):
		if old {
			found = append(found, layout{"session", messagesV1 + notCopied + orderV1, partsV1})
		}
		return append(found, layout{"session_v2", messagesV2 + orderV2, ""})
	case old && has("session_message"):
		return []layout{{"session", messagesV1 + orderV1, partsV1}, {"session", messagesV2 + notMirrored + orderV2, ""}}
	case old:
		return []layout{{"session", messagesV1 + orderV1, partsV1}}
	case has("session") && has("session_message"):
		return []layout{{"session", messagesV2 + orderV2, ""}}
	}
	return nil
}

func (e *exporter) export(conn *sqlite3.Conn) error {
	// One transaction, so that all queries see the same rows. It also shows up a broken file.
	if err := conn.Exec("BEGIN; SELECT 1 FROM sqlite_schema LIMIT 1"); err != nil {
		return err
	}
	defer e.flush()
	found := layouts(conn)
	if found == nil {
		return errForeign
	}
	p := pass{exporter: e, latest: e.since, watch: map[string]version{}}
	for _, l := range found {
		if err := p.read(conn, l); err != nil {
			return err
		}
	}
	e.since, e.watched = p.latest, p.watch
	maps.DeleteFunc(e.watched, func(_ string, v version) bool { return v.settled && v.updated < e.since-slack })
	return nil
}

// pass is one reading of what has changed.
type pass struct {
	*exporter
	latest int64
	watch  map[string]version

	sessions, parts *sqlite3.Stmt
	sessionID       string
	message         []byte
}

func (p *pass) read(conn *sqlite3.Conn, l layout) (err error) {
	var messages *sqlite3.Stmt
	p.parts, p.sessionID = nil, ""
	for stmt, query := range map[**sqlite3.Stmt]string{&messages: l.messages, &p.sessions: "SELECT * FROM " + l.sessions + " WHERE id = ?", &p.parts: l.parts} {
		if *stmt, _, err = conn.Prepare(query); err != nil {
			return err
		}
		defer (*stmt).Close()
	}
	watched, _ := json.Marshal(slices.AppendSeq([]string{}, maps.Keys(p.watched))) // strings always encode
	if err := errors.Join(messages.BindInt64(1, p.since-slack), messages.BindRawText(2, watched)); err != nil {
		return err
	}
	for messages.Step() {
		if err := p.add(messages); err != nil {
			return err
		}
	}
	return messages.Err()
}

func (p *pass) add(row *sqlite3.Stmt) error {
	id, data := row.ColumnText(0), row.ColumnRawText(3)
	// These only steer polling and grouping, so a false match costs nothing but time.
	isPrompt := !bytes.Contains(data, []byte(`"tokens"`))
	now := version{updated: row.ColumnInt64(2), settled: isPrompt || p.parts == nil || bytes.Contains(data, []byte(`"completed"`))}
	p.message = appendJoined(p.message[:0], row.ColumnRawText(4), data)
	if p.parts != nil {
		if err := p.addParts(id); err != nil {
			return err
		}
	}
	p.latest, now.hash = max(p.latest, now.updated), xxhash.Sum64(p.message)
	if !now.settled || now.updated >= p.latest-slack {
		p.watch[id] = now
	}
	if p.watched[id].hash == now.hash {
		return nil
	}
	if session := row.ColumnText(1); session != p.sessionID {
		if err := p.enter(session); err != nil {
			return err
		}
	}
	p.write(p.message, isPrompt)
	return nil
}

func (p *pass) addParts(message string) error {
	p.message = append(slices.Insert(p.message, 0, []byte(`{"info":`)...), `,"parts":[`...)
	if err := p.parts.BindText(1, message); err != nil {
		return err
	}
	for p.parts.Step() {
		p.message = append(appendJoined(p.message, p.parts.ColumnRawText(0), p.parts.ColumnRawText(1)), ',')
	}
	p.message = append(bytes.TrimSuffix(p.message, []byte(",")), "]}"...)
	return errors.Join(p.parts.Err(), p.parts.Reset())
}

// sessionKeys gives the export's name for each column that is read.
var sessionKeys = map[string]string{"parent_id": "parentID", "directory": "directory", "title": "title", "version": "version", "agent": "agent"}

// enter looks up the session of the messages that follow. Its columns differ between versions.
func (p *pass) enter(session string) error {
	p.closeLine()
	p.sessionID, p.info = session, reader.AppendQuoted(append(p.info[:0], `{"id":`...), session)
	if err := p.sessions.BindText(1, session); err != nil {
		return err
	}
	for p.sessions.Step() {
		for i := range p.sessions.ColumnCount() {
			if column := p.sessions.ColumnName(i); column == "time_created" {
				p.info = fmt.Appendf(p.info, `,"time":{"created":%d}`, p.sessions.ColumnInt64(i))
			} else if key, ok := sessionKeys[column]; ok {
				p.info = reader.AppendQuoted(fmt.Appendf(p.info, `,"%s":`, key), p.sessions.ColumnText(i))
			}
		}
	}
	p.info = append(p.info, '}')
	return errors.Join(p.sessions.Err(), p.sessions.Reset())
}

// appendJoined appends one object with the members of two.
func appendJoined(dst, first, second []byte) []byte {
	members := bytes.TrimSpace(bytes.TrimPrefix(bytes.TrimSpace(second), []byte("{")))
	if dst = append(dst, first...); len(members) <= len("}") {
		return dst
	}
	dst[len(dst)-1] = ','
	return append(dst, members...)
}

func (e *exporter) write(message []byte, isPrompt bool) {
	opening, isFirst := ",", !e.open
	if isFirst {
		opening = `{"messages":[`
	}
	e.block, e.open = append(append(e.block, opening...), message...), true
	if isFirst && isPrompt {
		return
	}
	if e.closeLine(); len(e.block) >= blockSize {
		e.flush()
	}
}

func (e *exporter) closeLine() {
	if e.open {
		e.block, e.open = fmt.Appendf(e.block, `],"info":%s}`+"\n", e.info), false
	}
}

func (e *exporter) flush() {
	if e.closeLine(); len(e.block) > 0 {
		e.push(e.block)
		e.block = e.block[:0]
	}
}
