package opencode_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model"
)

const (
	sessionColumns = `(id TEXT PRIMARY KEY, parent_id, directory, version, time_created, time_updated);`
	schemaV1       = `CREATE TABLE session` + sessionColumns + `
		CREATE TABLE message(id TEXT PRIMARY KEY, session_id, time_created, time_updated, data);
		CREATE TABLE part(id TEXT PRIMARY KEY, message_id, session_id, time_created, time_updated, data);
		CREATE INDEX part_message ON part(message_id, id);
		CREATE TABLE session_message(id TEXT PRIMARY KEY, session_id, type, seq, time_created, time_updated, data);`
)

type store struct {
	t    testing.TB
	conn *sqlite3.Conn
	path string
}

func newStore(t testing.TB, schema string) store {
	t.Helper()
	path := filepath.Join(t.TempDir(), "open code#1.db")
	conn, err := sqlite3.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	db := store{t, conn, path}
	db.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; %s", schema)
	return db
}

func (db store) exec(format string, args ...any) {
	db.t.Helper()
	if err := db.conn.Exec(fmt.Sprintf(format, args...)); err != nil {
		db.t.Fatal(err)
	}
}

func (db store) add(sessions ...session) {
	for _, s := range sessions {
		db.exec(`INSERT INTO session VALUES ('%s', nullif('%s', ''), '/src/shop', '%s', %d, 0)`, s.id, s.parent, s.version, at(s.created))
		for i, m := range s.messages {
			db.put(s.id, m, i)
		}
	}
}

func (db store) put(session string, m message, updated int) {
	db.exec(`REPLACE INTO message VALUES ('%s', '%s', 0, %d, '{%s}')`, m.id, session, at(updated), m.data)
	for i, part := range m.parts {
		db.exec(`REPLACE INTO part VALUES ('%s', '%s', '%s', 0, 0, '{%s}')`, m.partID(i), m.id, session, part)
	}
}

// expectOnlyReads loads a store, and checks that its folder is left as it was.
func expectOnlyReads(t *testing.T, path string) {
	t.Helper()
	state := func() string {
		names, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "*"))
		data, _ := os.ReadFile(path)
		log, _ := os.ReadFile(path + "-wal")
		return fmt.Sprint(names) + string(data) + string(log)
	}
	before := state()
	snapshot := ingesttest.Paths(t, path).Snapshot
	ingesttest.Expect(t, snapshot, outline)
	ingesttest.ExpectContent(t, ingesttest.Named(t, snapshot, "bash"), reader.ResultKey, "No rule")
	if state() != before {
		t.Error("reading the store changed its folder")
	}
}

func TestStoreIsOnlyRead(t *testing.T) {
	db := newStore(t, schemaV1)
	db.add(parent, child, fork)
	expectOnlyReads(t, db.path) // while it is open, with its rows in the log

	copied := filepath.Join(t.TempDir(), "copy.db")
	for _, suffix := range []string{"", "-wal"} {
		if data, err := os.ReadFile(db.path + suffix); err != nil || os.WriteFile(copied+suffix, data, 0o600) != nil {
			t.Fatal("cannot copy the store", err)
		}
	}
	expectOnlyReads(t, copied)

	if err := db.conn.Close(); err != nil {
		t.Fatal(err)
	}
	expectOnlyReads(t, db.path)
}

func TestVersion2CountsCopiedRowsOnce(t *testing.T) {
	db := newStore(t, schemaV1+`CREATE TABLE session_v2`+sessionColumns)
	db.add(session{"ses_p", "", "1.18.0", 0, []message{prompt("msg_1", 1, "Old"), reply("msg_2", "msg_1", 1, 9, `"finish":"stop"`)}})
	db.exec(`INSERT INTO session_v2 SELECT * FROM session`)
	assistant := `"model":{"id":"gpt-5","providerID":"openai"},` + tokens
	for i, row := range [][2]string{
		{"user", fmt.Sprintf(`"text":"Old","time":{"created":%d}`, at(1))},
		{"assistant", fmt.Sprintf(`%s,"finish":"stop","time":{"created":%d,"completed":%d}`, assistant, at(1), at(9))},
		{"synthetic", `"text":"Instructions"`},
		{"user", fmt.Sprintf(`"text":"New","time":{"created":%d}`, at(20))},
		{"assistant", fmt.Sprintf(`%s,"finish":"tool-calls","time":{"created":%d,"completed":%d},"content":[{"type":"tool","id":"call_1","name":"grep",`+
			`"state":{"status":"error","input":{"pattern":"cart"},"error":{"message":"No matches"}},"time":{"ran":%d,"completed":%[3]d}}]`, assistant, at(20), at(23), at(22))},
	} {
		db.exec(`INSERT INTO session_message VALUES ('msg_%d', 'ses_p', '%s', %[1]d, 0, 0, '{%[3]s}')`, i+1, row[0], row[1])
	}
	ingesttest.Expect(t, ingesttest.Paths(t, db.path).Snapshot, `
turn [turn] "Old" 8s
  chat gpt-5 [chat] 8s 100>25 stop
turn [turn] "New" 3s
  chat gpt-5 [chat] 2s 100>25 tool_call
  grep [tool] "cart" 1s failed:tool_error
`)
}

func TestSinceReadsRecentSessionsWholeWithTheirFamilies(t *testing.T) {
	db := newStore(t, schemaV1)
	db.add(parent, child, session{"ses_old", "", "1.18.0", 0, []message{prompt("msg_old", 1, "Unrelated")}})
	t.Setenv("OPENCODE_DB", db.path)
	load := func() *model.Snapshot {
		source, _ := ingest.Open("@opencode", ingest.Environment{Since: time.UnixMilli(at(50)), WithoutArchive: true})
		update := ingest.Load(t.Context(), pipeline.Options{}, source)
		if update.Err != nil || update.NoTraces != nil || update.ProblemCount > 0 {
			t.Fatal(update.Err, update.NoTraces, update.Problems)
		}
		return update.Snapshot
	}
	ingesttest.Expect(t, load(), "")
	for _, updated := range []session{parent, child} {
		db.put(updated.id, updated.messages[0], 50)
		ingesttest.Expect(t, load(), outline)
		db.put(updated.id, updated.messages[0], 0)
	}
}

func TestOtherDatabases(t *testing.T) {
	db := newStore(t, `CREATE TABLE message(id, body)`)
	if update := ingesttest.Paths(t, filepath.Dir(db.path)); update.ProblemCount > 0 {
		t.Errorf("in a folder: %v", update.Problems)
	}
	if update := ingesttest.Paths(t, db.path); !strings.Contains(fmt.Sprint(update.NoTraces), "not OpenCode's") {
		t.Errorf("by name: %v", update.NoTraces)
	}
}

func TestBrokenRowLosesNothingElse(t *testing.T) {
	db := newStore(t, schemaV1)
	db.add(parent, child, session{"ses_b", "", "1.18.0", 0, []message{{"msg_9", `"role":"assistant","tokens":{"input":`, nil}}})
	update := ingesttest.Paths(t, db.path)
	ingesttest.Expect(t, update.Snapshot, outline)
	if update.Skipped != 1 {
		t.Errorf("skipped %d: %v", update.Skipped, update.Problems)
	}
}

func TestFollowingSeesRowsChange(t *testing.T) {
	db := newStore(t, schemaV1)
	db.add(session{"ses_p", "", "1.18.0", 0, parent.messages[:1]})
	source, err := ingest.Open(db.path, ingest.Environment{})
	if err != nil {
		t.Fatal(err)
	}
	reading := ingesttest.Follow(t, source)
	await := func(want string) {
		t.Helper()
		reading.Await(want, func(u pipeline.Update) bool { return ingesttest.Outline(u.Snapshot) == want[1:] })
	}
	await("\nturn [turn] \"Build it\"\n")

	working := message{id: "msg_2", data: fmt.Sprintf(`"role":"assistant","parentID":"msg_1","modelID":"gpt-5","time":{"created":%d},"tokens":{}`, at(1))}
	db.put("ses_p", working, 1)
	db.add(session{"ses_o", "", "1.18.0", 0, nil})
	db.put("ses_o", message{id: "msg_0", data: `"role":"other"`}, 60)
	await("\nturn [turn] \"Build it\"\n  chat gpt-5 [chat] 0>0 running\n")

	// Only a part changes, long after its message did.
	working.parts = []string{fmt.Sprintf(`"type":"tool","tool":"bash","state":{"status":"running","input":{"command":"make"},"time":{"start":%d}}`, at(2))}
	db.put("ses_p", working, 1)
	await("\nturn [turn] \"Build it\" 1s\n  chat gpt-5 [chat] 0>0 running\n  bash [tool] \"make\" running\n")

	db.put("ses_p", parent.messages[1], 61)
	db.put("ses_p", parent.messages[2], 62)
	db.exec(`INSERT INTO session VALUES ('ses_c', 'ses_p', '/src/shop', '1.18.0', 0, 0)`)
	db.put("ses_c", child.messages[0], 63)
	db.put("ses_c", child.messages[1], 64)
	await(outline)
}

func BenchmarkStore(b *testing.B) {
	db := newStore(b, schemaV1+"BEGIN")
	output := tool("read", 2, 3, `"status":"completed","output":"`+strings.Repeat(`return \"cart\"\n`, 300)+`"`)
	for i := range 2000 {
		s := session{fmt.Sprint("ses_", i), "", "1.18.0", 0, []message{prompt(fmt.Sprint("msg_", i), 1, "Go")}}
		for call := range 10 {
			s.messages = append(s.messages, reply(fmt.Sprint("msg_", i, "_", call), s.messages[0].id, 1, 9, `"finish":"stop"`, output))
		}
		db.add(s)
	}
	db.exec("COMMIT; PRAGMA wal_checkpoint(TRUNCATE)")
	info, err := os.Stat(db.path)
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(info.Size())
	for b.Loop() {
		if calls := ingesttest.Paths(b, db.path).Snapshot.Totals().Calls; calls != 20000 {
			b.Fatalf("%d calls", calls)
		}
	}
}
