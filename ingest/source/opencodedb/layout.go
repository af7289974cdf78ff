package opencodedb

import (
	"github.com/ncruces/go-sqlite3"
)

// The columns of a query of messages.
const (
	columnID           = iota
	columnSession      // the session's id
	columnUpdated      // in Unix milliseconds
	columnData         // the message as JSON
	columnExtraMembers // an object of the members that the data lacks
)

// A query of messages takes three parameters: a time, and JSON lists of the ids of messages and
// of sessions. It returns the messages that were updated since that time, or that a list names.
const (
	changed = ` WHERE (m.time_updated >= ?1 OR m.id IN (SELECT value FROM json_each(?2))
		OR m.session_id IN (SELECT value FROM json_each(?3))) `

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

// layout is how one version of OpenCode keeps its messages.
type layout struct {
	sessionTable string
	messageTable string
	messageQuery string
	partQuery    string // "" if the parts are inside the messages
}

func layoutV1(condition string) layout {
	return layout{sessionTable: "session", messageTable: "message", messageQuery: messagesV1 + condition + orderV1, partQuery: partsV1}
}

func layoutV2(sessionTable, condition string) layout {
	return layout{sessionTable: sessionTable, messageTable: "session_message", messageQuery: messagesV2 + condition + orderV2}
}

// recentSessionsQuery takes a time. It returns the sessions with a message that was updated
// since then, together with their parents and their sub-agents.
func (l layout) recentSessionsQuery() string {
	return `WITH RECURSIVE family(id) AS (
		SELECT session_id FROM ` + l.messageTable + ` WHERE time_updated >= ?1
		UNION SELECT s.parent_id FROM ` + l.sessionTable + ` s JOIN family f ON s.id = f.id
		UNION SELECT s.id FROM ` + l.sessionTable + ` s JOIN family f ON s.parent_id = f.id)
		SELECT id FROM family WHERE id IS NOT NULL`
}

// layoutsOf returns the layouts that together give each of a store's messages once. It
// returns nil for a database that is not OpenCode's.
func layoutsOf(conn *sqlite3.Conn) []layout {
	has := func(table string) bool {
		_, _, _, _, _, err := conn.TableColumnMetadata("main", table, "time_created")
		return err == nil
	}
	hasV1 := has("session") && has("message") && has("part")
	hasV2Messages := has("session_message")
	hasV2 := hasV2Messages && has("session_v2")
	switch {
	case hasV2 && hasV1:
		return []layout{layoutV1(notCopied), layoutV2("session_v2", "")}
	case hasV2:
		return []layout{layoutV2("session_v2", "")}
	case hasV1 && hasV2Messages:
		return []layout{layoutV1(""), layoutV2("session", notMirrored)}
	case hasV1:
		return []layout{layoutV1("")}
	case hasV2Messages && has("session"):
		return []layout{layoutV2("session", "")}
	}
	return nil
}
