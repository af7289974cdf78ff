package gemini

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/record"
)

// reducer passes the steps of one file to its thread.
type reducer struct {
	file   reader.File
	thread *turns.Thread
}

func newReducer(file reader.File) reader.Reducer {
	return &reducer{file: file, thread: turns.NewThread(file, service)}
}

// Reduce implements reader.Reducer.
func (rd *reducer) Reduce(d *reader.Draft, emit turns.Emit) {
	switch payload := d.Payload.(type) {
	case turns.Step:
		rd.thread.Add(payload, &d.Record, emit)
	case turns.Title:
		payload.Give(rd.file, rd.thread.Scope.Session, d)
	case header:
		rd.thread.Leave(emit)
		rd.beginChat(payload, d.Scope)
	}
}

// beginChat tells the thread whose messages follow.
func (rd *reducer) beginChat(h header, scope record.Scope) {
	symbols := rd.file.Symbols
	thread := rd.thread
	project := cmp.Or(turns.Project(rd.file, symbols.Intern(projectOf(rd.file.Path))), scope.Project)
	thread.Scope = record.Scope{Session: scope.Session, Project: project}
	thread.SubAgent = h.subAgent
	if !h.subAgent {
		thread.Scope.Agent = symbols.Intern("gemini")
		thread.SpawnKeys = nil
		return
	}
	// The tool that started it names either its session or its file.
	fileName, _, _ := strings.Cut(filepath.Base(rd.file.Path), ".")
	thread.SpawnKeys = []record.Key{record.KeyOf(symbols.Text(scope.Session)), record.KeyOf(fileName)}
}

// projectOf returns the path that the folder above "chats" stands for, which newer versions
// keep in a file there. Without that, it returns the folder's name, unless that is a hash.
func projectOf(path string) string {
	const hashLength = 64
	folders := strings.Split(filepath.ToSlash(path), "/")
	for i := len(folders) - 2; i > 0; i-- {
		if folders[i] != "chats" {
			continue
		}
		if root := turns.ReadSmallFile(strings.Join(folders[:i], "/") + "/.project_root"); root != "" {
			return root
		}
		if above := folders[i-1]; len(above) != hashLength && strings.Trim(above, ".") != "" {
			return above
		}
	}
	return ""
}
