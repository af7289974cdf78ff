package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// newManCommand is for packagers, so the help leaves it out.
func newManCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "man",
		Short:  "Write the man page, as roff",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprint(cmd.OutOrStdout(), manPage(cmd.Root()))
			return err
		},
	}
}

// manEnding is what no command's help says.
const manEnding = `.SH EXIT STATUS
0 when done, 1 when a rule is broken, 2 for wrong usage or no readable input.
.SH ENVIRONMENT
.TP
.B TRACEWALK_TOKEN
A bearer token for URL inputs.
.TP
.B NO_COLOR
Turns colour off.
.TP
.BR CLAUDE_CONFIG_DIR ", " CODEX_HOME ", " GEMINI_CLI_HOME ", " OPENCODE_DB
Where the coding agents keep their logs.
.SH FILES
.TP
.IR ~/.config/tracewalk/config.toml ", " ./tracewalk.toml
Prices and rules. On macOS the first is under ~/Library/Application Support.
.TP
.I ~/.local/state/tracewalk
What \-\-listen has recorded.
.SH SEE ALSO
Press ? in the explorer for its keys.
The manual is the docs folder of the archive, or /usr/share/doc/tracewalk/docs.
`

// manPage puts the help of every command on one page.
func manPage(root *cobra.Command) string {
	m := new(roff)
	fmt.Fprintf(m, ".TH TRACEWALK 1 \"\" \"tracewalk %s\" \"User Commands\"\n.nh\n.ad l\n", escapeRoff(buildVersion()))
	m.section("SH", "NAME")
	m.line(root.Name() + " - " + root.Short)
	m.section("SH", "SYNOPSIS")
	usages := []string{root.Name() + " [INPUT...]"}
	var commands, topics []*cobra.Command
	for _, cmd := range root.Commands() {
		if cmd.IsAdditionalHelpTopicCommand() {
			topics = append(topics, cmd)
		} else if cmd.IsAvailableCommand() {
			commands = append(commands, cmd)
			usages = append(usages, root.Name()+" "+cmd.Use)
		}
	}
	m.verbatim(strings.Join(usages, "\n"))
	m.section("SH", "DESCRIPTION")
	m.describe(root, root.LocalNonPersistentFlags())
	m.section("SH", "OPTIONS OF EVERY COMMAND")
	m.flags(root.PersistentFlags())
	m.section("SH", "COMMANDS")
	for _, cmd := range commands {
		m.section("SS", root.Name()+" "+cmd.Use)
		m.describe(cmd, cmd.LocalFlags())
	}
	for _, topic := range topics {
		m.section("SH", strings.ToUpper(topic.Name()))
		m.prose(topic.Long)
	}
	return m.String() + manEnding
}

// roff builds a page from the man macros.
type roff struct{ strings.Builder }

func escapeRoff(text string) string {
	return strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, `"`, `\(dq`, "`", `\(ga`).Replace(text)
}

func (m *roff) section(macro, title string) { fmt.Fprintf(m, ".%s \"%s\"\n", macro, escapeRoff(title)) }

// line writes text, whose lines are never taken for requests.
func (m *roff) line(text string) {
	m.WriteString(strings.ReplaceAll("\n"+escapeRoff(text), "\n.", "\n\\&.")[1:] + "\n")
}

func (m *roff) verbatim(text string) {
	m.WriteString(".PP\n.nf\n")
	m.line(text)
	m.WriteString(".fi\n")
}

// prose fills paragraphs, except those that are laid out with spaces.
func (m *roff) prose(text string) {
	for paragraph := range strings.SplitSeq(strings.TrimSpace(text), "\n\n") {
		if strings.Contains(paragraph, "  ") {
			m.verbatim(paragraph)
		} else {
			m.WriteString(".PP\n")
			m.line(paragraph)
		}
	}
}

func (m *roff) describe(cmd *cobra.Command, flags *pflag.FlagSet) {
	m.prose(cmd.Long)
	if cmd.Example != "" {
		m.verbatim(cmd.Example)
	}
	m.flags(flags)
}

func (m *roff) flags(flags *pflag.FlagSet) {
	flags.VisitAll(func(flag *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(flag)
		label := `\fB` + escapeRoff("--"+flag.Name) + `\fR`
		if flag.Shorthand != "" {
			label = `\fB\-` + flag.Shorthand + `\fR, ` + label
		}
		if value != "" {
			argument := ` \fI%s\fR`
			if flag.NoOptDefVal != "" {
				argument = `[=\fI%s\fR]`
			}
			label += fmt.Sprintf(argument, escapeRoff(value))
			if flag.DefValue != "" && flag.DefValue != "[]" {
				usage += " (default " + flag.DefValue + ")"
			}
		}
		m.WriteString(".TP\n" + label + "\n")
		m.line(usage)
	})
}
