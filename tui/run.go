package tui

import (
	"context"
	"errors"
	"fmt"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/rule"
	"github.com/tracewalk/tracewalk/model/stats"
	"github.com/tracewalk/tracewalk/report/privacy"
)

// Options say what the explorer opens, and how.
type Options struct {
	// Updates brings the data. The explorer takes the next when it has drawn the last.
	Updates <-chan Update
	Inputs  []string // their names, for the header
	Filter  *query.Filter
	Trace   string // the id of a trace or span to open, once all is loaded
	InRead  bool   // Trace is a whole trace's id, and opens in Read instead of Tree
	Privacy privacy.Policy
	NoColor bool
	// Assumptions add hosted cost, energy and carbon to Stats.
	Assumptions stats.Assumptions
	// Rules raise an alert when new data breaks them.
	Rules []*rule.Rule
	// Save writes a trace with its content to a new file, and returns the path.
	Save func(model.Trace) (string, error)
	// ContentUnrecorded says that content is being received, which no file keeps.
	ContentUnrecorded bool
	// Welcome stands in the footer until the first key.
	Welcome string
}

// Run shows the explorer until the user quits or ctx ends. It leaves the terminal
// as it found it, also after a panic.
func Run(ctx context.Context, options Options) error { return newApp(options).run(ctx) }

func (a *app) run(ctx context.Context) error {
	// The caller ends ctx on a signal, so Bubble Tea need not handle signals too.
	settings := []tea.ProgramOption{tea.WithContext(ctx), tea.WithoutSignalHandler()}
	if a.options.NoColor {
		settings = append(settings, tea.WithColorProfile(colorprofile.ASCII))
	}
	_, err := tea.NewProgram(a, settings...).Run()
	interrupted := errors.Is(err, tea.ErrInterrupted) || errors.Is(err, context.Canceled)
	if err != nil && !interrupted {
		return fmt.Errorf("explorer: %w", err)
	}
	return a.err
}
