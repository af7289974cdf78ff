package sessions

import (
	"cmp"
	"regexp"
	"strings"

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

// plainID matches an id that no shell changes and no program takes for a flag.
var plainID = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]*$`)

// ResumeCommand returns a line for a shell that resumes the session of a turn, or false if there is
// none. Most agents find a session only from the folder where it began, so the line goes there
// first. It reads the turn's details.
func ResumeCommand(firstTurn model.Trace) (string, bool) {
	root := firstTurn.Root()
	if !IsTurn(firstTurn) || !plainID.MatchString(root.Session()) {
		return "", false
	}
	command := agents[root.Service()].resume + root.Session()
	// The project of a worktree is its repository, which is the best guess without the details.
	detail, _ := root.Detail()
	folder, ok := quoteFolder(cmp.Or(detail.FirstUnder("cwd"), root.Project()))
	if !ok {
		return command, true
	}
	return "cd " + folder + " && " + command, true
}

// Both patterns leave out control and format characters, which act on a terminal when pasted,
// and the typographic quotes that PowerShell takes for plain ones.
var (
	// Fish gives a backslash a meaning even between single quotes.
	unixFolder = regexp.MustCompile(`^/[^\pC\\‘’‚‛]*$`)
	// Between double quotes, cmd expands % and !, and the other shells $ and `.
	windowsFolder = regexp.MustCompile("^[A-Za-z]:[^\\pC\"“”„%!$`]*[^\\pC\"“”„%!$`\\\\]$")
)

// quoteFolder returns a folder as one word of a shell. It returns false unless the path is
// absolute, and is read the same by every shell of its system.
func quoteFolder(folder string) (string, bool) {
	switch {
	case unixFolder.MatchString(folder):
		return "'" + strings.ReplaceAll(folder, "'", `'\''`) + "'", true
	case windowsFolder.MatchString(folder):
		return `"` + folder + `"`, true
	}
	return "", false
}
