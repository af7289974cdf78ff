package copilot

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/model/record"
)

// readTitle gives the session the name that its workspace.yaml has for it.
func (rd *reducer) readTitle() {
	session := rd.file.Symbols.Text(rd.threads.Main.Scope.Session)
	workspace := turns.ReadSmallFile(filepath.Join(filepath.Dir(rd.file.Path), "workspace.yaml"))
	if session != "" && valueOf(workspace, "id") == session {
		rd.file.TitleSession(session, record.SessionTitle{Generated: cmp.Or(valueOf(workspace, "name"), valueOf(workspace, "summary"))})
	}
}

// valueOf returns the first line of the value of a key at the top of some YAML, or "".
func valueOf(yaml, key string) string {
	_, rest, _ := strings.Cut("\n"+yaml, "\n"+key+": ")
	value, rest, _ := strings.Cut(rest, "\n")
	if turns.StartsWith(value, "|", ">") { // the text begins on the next line
		value, _, _ = strings.Cut(rest, "\n")
	}
	value = strings.TrimSpace(value)
	if quoted, found := strings.CutPrefix(value, "'"); found {
		return strings.ReplaceAll(strings.TrimSuffix(quoted, "'"), "''", "'")
	}
	if unquoted, err := strconv.Unquote(value); err == nil {
		return unquoted
	}
	return value
}
