//go:build man

package main

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
)

// The man command is for packagers: go run -tags man ./cmd/tracewalk man FOLDER. Ordinary
// builds leave it out, because its Markdown library would slow every start of the program.
func init() {
	packagingCommands = append(packagingCommands, newManCommand)
}

func newManCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "man FOLDER",
		Short:  "Write a man page for each command into a folder",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE:   func(cmd *cobra.Command, args []string) error { return writeManPages(cmd.Root(), args[0]) },
	}
}

// manSections is what the main page says beyond the help, in Markdown.
const manSections = `
# EXIT STATUS
0 when done, 1 when a rule is broken, 2 for wrong usage or no readable input.

# ENVIRONMENT
**TRACEWALK_TOKEN**
: A bearer token for URL inputs.

**NO_COLOR**
: Turns colour off.

**CLAUDE_CONFIG_DIR**, **CODEX_HOME**, **GEMINI_CLI_HOME**, **OPENCODE_DB**, **COPILOT_HOME**, **PI_CODING_AGENT_DIR**, **QWEN_HOME**
: Where the coding agents keep their logs.

# FILES
*~/.config/tracewalk/config.toml*, *./tracewalk.toml*
: Prices and rules. On macOS the first is under ~/Library/Application Support.

*~/.local/state/tracewalk*
: What --listen has recorded.

# MORE HELP
Press ? in the explorer for its keys.
The manual is the docs folder of the archive, or /usr/share/doc/tracewalk/docs.
`

// writeManPages writes tracewalk.1, tracewalk-stats.1 and so on. It rewrites the commands'
// help as the Markdown that cobra expects. Help topics become sections of the main page.
func writeManPages(root *cobra.Command, folder string) error {
	root.DisableAutoGenTag = true
	root.Long = helpAsMarkdown(root.Long)
	for _, cmd := range root.Commands() {
		cmd.Long = helpAsMarkdown(cmd.Long)
		if cmd.IsAdditionalHelpTopicCommand() {
			root.Long += "\n\n# " + strings.ToUpper(cmd.Name()) + "\n" + cmd.Long
		}
	}
	root.Long += "\n" + manSections
	header := &doc.GenManHeader{Source: "tracewalk " + buildVersion(), Manual: "User Commands"}
	return doc.GenManTree(root, header, folder)
}

// helpAsMarkdown fences the paragraphs that are laid out with spaces, so that they are not refilled.
func helpAsMarkdown(help string) string {
	paragraphs := strings.Split(help, "\n\n")
	for i, paragraph := range paragraphs {
		if strings.Contains(paragraph, "  ") {
			paragraphs[i] = "```\n" + paragraph + "\n```"
		}
	}
	return strings.Join(paragraphs, "\n\n")
}
