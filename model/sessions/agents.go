package sessions

import (
	"cmp"
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

const (
	claudeService = "claude-code"
	codexService  = "codex"
)

// agent is a coding agent's program.
type agent struct {
	name   string // as in the name of its store
	resume string // the command that resumes a session, up to the id
}

// agents are listed by the service that their spans have.
var agents = map[string]agent{
	claudeService: {"claude", "claude --resume "},
	codexService:  {"codex", "codex resume "},
	"gemini-cli":  {"gemini", "gemini --resume "},
	"opencode":    {"opencode", "opencode --session "},
	"copilot-cli": {"copilot", "copilot --resume="},
	"pi":          {"pi", "pi --session "},
	"qwen-code":   {"qwen", "qwen --resume "},
}

// IsTurn reports whether a trace is part of a coding agent's session.
func IsTurn(trace model.Trace) bool {
	root := trace.Root()
	// A sub-agent is a trace of its own while the log that started it is missing.
	isLogged := root.Kind() == record.KindTurn || root.Kind() == record.KindAgent
	return isLogged && root.Scope().Session != 0 && agents[root.Service()].name != ""
}

// AreSeveral reports whether a snapshot has more than one session of a coding agent.
func AreSeveral(snapshot *model.Snapshot) bool {
	var first record.Symbol
	for trace := range snapshot.Traces() {
		if !IsTurn(trace) {
			continue
		}
		session := trace.Root().Scope().Session
		first = cmp.Or(first, session)
		if session != first {
			return true
		}
	}
	return false
}

// plainID matches an id that no shell changes and no program takes for a flag.
var plainID = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]*$`)

// ResumeCommand returns a line for a shell that resumes the session of a turn. Most agents find a
// session only from the folder where it began, so the line goes there first. It reads details.
func ResumeCommand(turn model.Trace) (string, error) {
	if !IsTurn(turn) {
		return "", errors.New("this is no session of a coding agent")
	}
	root := firstLoggedTurn(turn).Root()
	switch {
	case root.Labels().Flags.Has(record.Archived):
		return "", errors.New("its log is gone, and only the archive has it")
	case !plainID.MatchString(root.Session()):
		return "", errors.New("its id is not safe to give to a shell")
	}
	command := agents[root.Service()].resume + root.Session()
	// The project of a worktree is its repository, which is the best guess without the details.
	detail, _ := root.Detail()
	folder, ok := quoteFolder(cmp.Or(detail.FirstUnder("cwd"), root.Project()))
	if !ok {
		return command, nil
	}
	return "cd " + folder + " && " + command, nil
}

// firstLoggedTurn returns the oldest turn of a turn's session that is not just in the archive.
// If there is none, it returns the turn itself.
func firstLoggedTurn(turn model.Trace) model.Trace {
	session := turn.Root().Scope().Session
	for _, other := range turn.Snapshot().ByTime() {
		root := other.Root()
		if root.Scope().Session == session && !root.Labels().Flags.Has(record.Archived) {
			return other
		}
	}
	return turn
}

// Both patterns leave out control and format characters, which act on a terminal when pasted,
// and the typographic quotes that PowerShell takes for plain ones.
var (
	// Fish gives a backslash a meaning even between single quotes.
	unixFolder = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^/[^\pC\\‘’‚‛]*$`)
	})
	// Between double quotes, cmd expands % and !, and the other shells $ and `.
	windowsFolder = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("^[A-Za-z]:[^\\pC\"“”„%!$`]*[^\\pC\"“”„%!$`\\\\]$")
	})
)

// quoteFolder returns a folder as one word of a shell. It returns false unless the path is
// absolute, and is read the same by every shell of its system.
func quoteFolder(folder string) (string, bool) {
	switch {
	case unixFolder().MatchString(folder):
		return "'" + strings.ReplaceAll(folder, "'", `'\''`) + "'", true
	case windowsFolder().MatchString(folder):
		return `"` + folder + `"`, true
	}
	return "", false
}
