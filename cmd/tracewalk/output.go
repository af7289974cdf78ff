package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/tracewalk/tracewalk/model/live"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// formFlag is the flag that asks for a form of output. Text needs none.
func formFlag(form report.Form) string { return strings.ToLower(form.Row().Name) }

// addFormFlags gives a command a flag for each form that it can write besides text.
func addFormFlags(cmd *cobra.Command, forms ...report.Form) {
	for _, form := range forms {
		cmd.Flags().Bool(formFlag(form), false, "write "+form.Row().Name)
	}
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		var chosen []string
		for _, form := range forms {
			if on, _ := cmd.Flags().GetBool(formFlag(form)); on {
				chosen = append(chosen, "--"+formFlag(form))
			}
		}
		if len(chosen) > 1 {
			return fmt.Errorf("%s cannot go together; choose one form of output", strings.Join(chosen, " and "))
		}
		if outputForm(cmd) == report.HTML && stdoutIsTerminal() {
			return fmt.Errorf("--html writes a page for a browser; send it to a file with > %s.html", cmd.Name())
		}
		return nil
	}
}

// outputForm is the form that the flags ask for.
func outputForm(cmd *cobra.Command) report.Form {
	for form := range report.FormCount {
		if chosen, _ := cmd.Flags().GetBool(formFlag(form)); chosen {
			return form
		}
	}
	return report.Text
}

// styleOf suits a file: a terminal gets colour and its own width.
func styleOf(file *os.File) termtext.Style {
	if !term.IsTerminal(file.Fd()) {
		return termtext.Style{}
	}
	width, _, _ := term.GetSize(file.Fd())
	if noColor() || os.Getenv("TERM") == "dumb" {
		return termtext.Style{Width: width}
	}
	return termtext.Style{Colour: termtext.TerminalColour, Width: width}
}

func (o *options) privacy() privacy.Policy { return privacy.Policy{Content: o.content, Keep: o.keep} }

func (o *options) output(cmd *cobra.Command) report.Output {
	return report.Output{
		Writer:   cmd.OutOrStdout(),
		Form:     outputForm(cmd),
		Style:    styleOf(os.Stdout),
		Privacy:  o.privacy(),
		MaxChars: maxChars(cmd),
	}
}

// printAlert writes an alert to standard error, and may ring the terminal's bell.
func printAlert(cmd *cobra.Command, alert live.Alert, rings bool) {
	fmt.Fprintln(cmd.ErrOrStderr(), "tracewalk: alert: "+wording.Alert(alert)+wording.If(rings, "\a"))
}

func stdoutIsTerminal() bool { return term.IsTerminal(os.Stdout.Fd()) }

func noColor() bool { return os.Getenv("NO_COLOR") != "" }

// warn writes a message to standard error, with anything that would control a terminal made harmless.
func warn(cmd *cobra.Command, message string) {
	fmt.Fprintln(cmd.ErrOrStderr(), "tracewalk:", termtext.Lines(message))
}

// limitFlag is a count from 1, or 0 for "all".
type limitFlag int

func (l *limitFlag) Type() string   { return "count" }
func (l *limitFlag) String() string { return strconv.Itoa(int(*l)) }

func (l *limitFlag) Set(text string) error {
	n, _ := strconv.Atoi(text)
	if n < 1 && text != "all" {
		return errors.New("give a number from 1, or all")
	}
	*l = limitFlag(n)
	return nil
}
