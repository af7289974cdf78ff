package codex

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/record"
)

// Codex keeps the names of sessions apart from their rollouts: in session_index.jsonl, beside
// the folders that hold those. A later line for a session replaces an earlier one.

// sessionNames are the indexes that a load has read: by path, the name of each session by its id.
type sessionNames struct{ byIndex map[string]map[string]string }

// titleSession gives a rollout's session its name, if it has one.
func titleSession(file reader.File, session string) {
	index := indexAbove(file.Path)
	if index == "" {
		return
	}
	known := reader.Shared[sessionNames](file)
	if known.byIndex == nil {
		known.byIndex = map[string]map[string]string{}
	}
	if known.byIndex[index] == nil {
		known.byIndex[index] = readIndex(index)
	}
	file.TitleSession(session, record.SessionTitle{Generated: known.byIndex[index][session]})
}

// indexAbove returns the path of the index for a rollout, or "" if that is not in a store.
func indexAbove(rollout string) string {
	for folder := filepath.Dir(rollout); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if name := filepath.Base(folder); name == "sessions" || name == "archived_sessions" {
			return filepath.Join(filepath.Dir(folder), "session_index.jsonl")
		}
	}
	return ""
}

// readIndex passes over what it cannot read, since a session can do without its name.
func readIndex(path string) map[string]string {
	names := map[string]string{}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return names
	}
	text, _ := os.ReadFile(path)
	var parser fastjson.Parser
	for line := range bytes.Lines(text) {
		if entry, err := parser.ParseBytes(line); err == nil {
			names[string(entry.GetStringBytes("id"))] = string(entry.GetStringBytes("thread_name"))
		}
	}
	return names
}
