package ingest

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/ingest/format/opencode"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/ingest/source/files"
	"github.com/tracewalk/tracewalk/ingest/source/opencodedb"
	"github.com/tracewalk/tracewalk/ingest/source/sessionfiles"
)

// AgentStore is where a coding agent keeps its own logs.
type AgentStore struct {
	Input string   // how to open it: "@claude"
	Tool  string   // "Claude Code"
	Paths []string // its log folders or databases, never its settings

	variable string // the environment variable that moves it
	// wants tells its logs from the notes, plans and saved output among them; see files.Source.
	wants func(names []string, isFolder bool) bool
	// layout says which of its files need each other. Without one, all are always opened.
	layout *sessionfiles.Layout
}

func isClaudeLog(names []string, isFolder bool) bool {
	return isJSONLines(names, isFolder) || strings.HasSuffix(names[len(names)-1], ".meta.json")
}

// isJSONLines accepts every folder, and JSON lines, compressed or not.
func isJSONLines(names []string, isFolder bool) bool {
	return isFolder || strings.Contains(names[len(names)-1], ".jsonl")
}

// isCopilotLog accepts SESSION/events.jsonl, and the SESSION.jsonl of older versions.
func isCopilotLog(names []string, isFolder bool) bool {
	if len(names) == 1 {
		return isJSONLines(names, isFolder)
	}
	return strings.HasPrefix(names[1], "events.jsonl")
}

func isQwenChat(names []string, isFolder bool) bool {
	if len(names) == 1 {
		return isFolder // a project's
	}
	return (names[1] == "chats" || names[1] == "subagents") && isJSONLines(names, isFolder)
}

func isGeminiChat(names []string, isFolder bool) bool {
	if len(names) == 1 {
		return isFolder // a project's
	}
	return names[1] == "chats"
}

func isOpenCodeRecord(names []string, _ bool) bool {
	return names[0] == "message" || names[0] == "part"
}

// AgentStores lists the stores that have logs or an archive on this machine, without reading them.
func AgentStores() []AgentStore {
	var found []AgentStore
	for _, store := range KnownAgentStores() {
		if len(existing(store.Paths)) > 0 || store.existingArchive() != "" {
			found = append(found, store)
		}
	}
	return found
}

// KnownAgentStores lists every store, whether or not it exists on this machine.
func KnownAgentStores() []AgentStore {
	return []AgentStore{
		{Input: "@claude", Tool: "Claude Code", Paths: claudePaths(), variable: "CLAUDE_CONFIG_DIR", wants: isClaudeLog, layout: &sessionfiles.Claude},
		{Input: "@codex", Tool: "Codex", Paths: codexPaths(), variable: "CODEX_HOME", layout: &sessionfiles.Codex},
		{Input: "@gemini", Tool: "Gemini CLI", Paths: geminiPaths(), variable: "GEMINI_CLI_HOME", wants: isGeminiChat, layout: &sessionfiles.Gemini},
		{Input: "@opencode", Tool: "OpenCode", Paths: openCodePaths(), variable: "OPENCODE_DB", wants: isOpenCodeRecord},
		{Input: "@copilot", Tool: "Copilot CLI", Paths: copilotPaths(), variable: "COPILOT_HOME", wants: isCopilotLog, layout: new(sessionfiles.Layout)},
		{Input: "@pi", Tool: "pi", Paths: piPaths(), variable: "PI_CODING_AGENT_DIR", wants: isJSONLines, layout: new(sessionfiles.Layout)},
		{Input: "@qwen", Tool: "Qwen Code", Paths: qwenPaths(), variable: "QWEN_HOME", wants: isQwenChat, layout: &sessionfiles.Qwen},
	}
}

// folderFrom returns the value of an environment variable, or else a path in the home folder.
func folderFrom(variable string, inHome ...string) string {
	home, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv(variable), filepath.Join(home, filepath.Join(inHome...)))
}

func claudePaths() []string {
	paths := []string{filepath.Join(folderFrom("CLAUDE_CONFIG_DIR", ".claude"), "projects")}
	if os.Getenv("CLAUDE_CONFIG_DIR") == "" {
		paths = append(paths, filepath.Join(folderFrom("XDG_CONFIG_HOME", ".config"), "claude", "projects"))
	}
	return paths
}

func codexPaths() []string {
	folder := folderFrom("CODEX_HOME", ".codex")
	return []string{filepath.Join(folder, "sessions"), filepath.Join(folder, "archived_sessions")}
}

// geminiPaths returns the usual folder, and the one that is used under the sandbox of macOS.
func geminiPaths() []string {
	home := folderFrom("GEMINI_CLI_HOME")
	return []string{filepath.Join(home, ".gemini", "tmp"), filepath.Join(home, ".cache", ".gemini", "tmp")}
}

func copilotPaths() []string {
	return []string{filepath.Join(folderFrom("COPILOT_HOME", ".copilot"), "session-state")}
}

func piPaths() []string {
	usual := filepath.Join(folderFrom("PI_CODING_AGENT_DIR", ".pi", "agent"), "sessions")
	return []string{cmp.Or(os.Getenv("PI_CODING_AGENT_SESSION_DIR"), usual)}
}

func qwenPaths() []string {
	return []string{filepath.Join(cmp.Or(os.Getenv("QWEN_RUNTIME_DIR"), folderFrom("QWEN_HOME", ".qwen")), "projects")}
}

// openCodePaths returns the database of each release channel, or the one that the user chose.
func openCodePaths() []string {
	data := filepath.Join(folderFrom("XDG_DATA_HOME", ".local", "share"), "opencode")
	chosen := os.Getenv("OPENCODE_DB")
	if filepath.IsAbs(chosen) {
		return []string{chosen}
	}
	if chosen != "" {
		return []string{filepath.Join(data, chosen)}
	}
	paths := []string{filepath.Join(data, "opencode.db")}
	entries, _ := os.ReadDir(data)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, "opencode-") && strings.HasSuffix(name, ".db") {
			paths = append(paths, filepath.Join(data, name))
		}
	}
	// Older versions wrote a folder of JSON files. It is left in place when its records are
	// moved into a database, so it is read only if there is none.
	if len(existing(paths)) == 0 {
		paths = append(paths, filepath.Join(data, "storage"))
	}
	return paths
}

func existing(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		_, err := os.Stat(path)
		return err != nil
	})
}

// IsStoreName reports whether input is meant as a store rather than as a file.
func IsStoreName(input string) bool {
	return strings.HasPrefix(input, "@") && !strings.ContainsAny(input, `./\`)
}

// AllStores is the input that stands for every store which exists.
const AllStores = "@all"

func openStore(input string, env Environment) (pipeline.Source, error) {
	if input == Recordings {
		return pipeline.SourceFunc(readRecordings), nil
	}
	if input == AllStores {
		return pipeline.SourceFunc(func(_ context.Context, sink *pipeline.Sink) error { return readAllStores(sink, env) }), nil
	}
	for _, store := range KnownAgentStores() {
		if store.Input == input {
			return pipeline.SourceFunc(func(_ context.Context, sink *pipeline.Sink) error { return store.read(sink, env) }), nil
		}
	}
	return nil, fmt.Errorf("%s: no such store; use %s, %s or one of %s, or ./%[1]s for a file of that name", input, Recordings, AllStores, storeNames())
}

func storeNames() string {
	var names []string
	for _, store := range KnownAgentStores() {
		names = append(names, store.Input)
	}
	return strings.Join(names, ", ")
}

// readAllStores reads the stores that exist. If there is none, it waits for any when following.
func readAllStores(sink *pipeline.Sink, env Environment) error {
	stores := AgentStores()
	if len(stores) == 0 {
		if !sink.Following() {
			return fmt.Errorf("%s: no coding agent has logs here; to see where they were sought, try one of %s", AllStores, storeNames())
		}
		stores = KnownAgentStores()
	}
	for _, store := range stores {
		if err := store.read(sink, env); err != nil {
			return err
		}
	}
	return nil
}

// read reads the store's logs and its archive. When following, it waits for logs that do not exist yet.
func (s AgentStore) read(sink *pipeline.Sink, env Environment) error {
	paths := existing(s.Paths)
	archive := s.existingArchive()
	switch {
	case len(paths) == 0 && sink.Following():
		paths = s.Paths[:1]
	case len(paths) == 0 && archive == "":
		return fmt.Errorf("%s: no %s logs at %s; if they are elsewhere, set %s or give their path", s.Input, s.Tool, s.Paths[0], s.variable)
	}
	s.readLogs(sink, paths, env)
	if archive != "" && !env.WithoutArchive {
		readArchive(sink, archive, env)
	}
	return nil
}

func (s AgentStore) readLogs(sink *pipeline.Sink, paths []string, env Environment) {
	var picker files.Picker
	if s.layout != nil {
		picker = sessionfiles.NewPicker(*s.layout, env.Since, env.NewestFirst)
	}
	recentPart := opencodedb.Opener(opencode.Export, env.Since)
	for _, path := range paths {
		sink.Run(files.Source{Path: path, Database: recentPart, Wants: s.wants, Picker: picker})
	}
}
