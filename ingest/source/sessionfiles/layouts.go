package sessionfiles

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
)

// Layout says how the files of one agent's store show that they are related: by having an
// id in common. In the zero Layout, each file stands alone.
type Layout struct {
	// sessionInPath returns the id of the session that a file is part of, or "".
	sessionInPath func(names []string) string
	// idsInHead returns the ids in a file's first bytes, and whether more bytes would add none.
	idsInHead func(head []byte) (ids []string, complete bool)
	// mayRelate reports whether the head of an old file could relate it to one that was picked.
	mayRelate func(old *logFile, p *Picker) bool
}

func (l Layout) idsInPath(path string) []string {
	if l.sessionInPath == nil {
		return nil
	}
	if id := l.sessionInPath(strings.Split(filepath.ToSlash(path), "/")); id != "" {
		return []string{id}
	}
	return nil
}

func (l Layout) headMayRelate(old *logFile, p *Picker) bool {
	return l.mayRelate != nil && l.mayRelate(old, p)
}

// Claude is the layout of Claude Code: PROJECT/SESSION.jsonl, and its sub-agents below
// PROJECT/SESSION/subagents or, from older versions, beside it. A copy of a session, which
// may have new times, names the session that it was forked from or has the same first call.
var Claude = Layout{
	sessionInPath: func(names []string) string {
		if at := slices.Index(names, "subagents"); at > 0 {
			return names[at-1]
		}
		return stem(names)
	},
	idsInHead: func(head []byte) ([]string, bool) {
		call := firstCallID(head)
		return []string{call, textOf(head, "sessionId"), textOf(after(head, "forkedFrom"), "sessionId")}, call != ""
	},
	mayRelate: func(old *logFile, p *Picker) bool { return p.folders[filepath.Dir(old.Path)] },
}

// firstCallID returns the id of the first reply in a head of Claude Code's, or "".
func firstCallID(head []byte) string {
	for line := range bytes.Lines(head) {
		if message := after(line, "message"); textOf(message, "role") == "assistant" {
			return textOf(message, "id")
		}
	}
	return ""
}

// Codex is the layout of Codex: rollout-TIME-SESSION.jsonl. The first line of a sub-agent or
// a fork names its parent, which began before it.
var Codex = Layout{
	sessionInPath: func(names []string) string { return finalUUID(stem(names)) },
	idsInHead: func(head []byte) ([]string, bool) {
		header, _, complete := bytes.Cut(head, []byte("\n"))
		return []string{textOf(header, "id"), textOf(header, "parent_thread_id"), textOf(header, "forked_from_id")}, complete
	},
	mayRelate: func(old *logFile, p *Picker) bool { return !p.earliest.IsZero() && !old.Written.Before(p.earliest) },
}

// Gemini is the layout of the Gemini CLI: chats/session-TIME-START.jsonl, where START is the
// start of the session's id, and its sub-agents in chats/SESSION.
var Gemini = Layout{
	sessionInPath: func(names []string) string {
		const startLength = 8
		if folder := names[len(names)-2]; folder != "chats" {
			return folder[:min(len(folder), startLength)]
		}
		name := stem(names)
		return name[strings.LastIndex(name, "-")+1:]
	},
}

// Archive is the layout of tracewalk's own archive of a store: SESSION.CONTENT.jsonl.gz.
var Archive = Layout{sessionInPath: stem}

// Qwen is the layout of Qwen Code: chats/SESSION.jsonl, and its sub-agents in subagents/SESSION.
// A fork's copies keep their times, and so need no original.
var Qwen = Layout{
	sessionInPath: func(names []string) string {
		if at := slices.Index(names, "subagents"); at >= 0 && at+2 < len(names) {
			return names[at+1]
		}
		return stem(names)
	},
}

// stem returns the last of names without its extensions.
func stem(names []string) string {
	name, _, _ := strings.Cut(names[len(names)-1], ".")
	return name
}

func finalUUID(name string) string {
	const length = 36
	return name[max(len(name)-length, 0):]
}
