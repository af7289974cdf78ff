package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/rule"
	"github.com/tracewalk/tracewalk/model/stats"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui/view"
)

// Options say what the explorer opens, and how.
type Options struct {
	// Updates brings the data. The explorer takes the next when it has drawn the last.
	Updates <-chan Update
	Inputs  []string // their names, for the header
	Filter  *query.Filter
	Trace   string // the id of a trace or span to open, once all is loaded
	Privacy report.Privacy
	NoColor bool
	// Assumptions add hosted cost, energy and carbon to Stats.
	Assumptions stats.Assumptions
	// Rules raise an alert when new data breaks them.
	Rules []*rule.Rule
	// Welcome stands in the footer until the first key.
	Welcome string
}

// Update is the state of the inputs after more has been read.
type Update struct {
	view.Status
	Err error // ends the explorer, and is returned by Run
}

// Run shows the explorer until the user quits or ctx ends. It leaves the terminal
// as it found it, also after a panic.
func Run(ctx context.Context, options Options) error { return newApp(options).run(ctx) }

func (a *app) run(ctx context.Context) error {
	settings := []tea.ProgramOption{tea.WithContext(ctx), tea.WithoutSignalHandler()} // signals end ctx
	if a.options.NoColor {
		settings = append(settings, tea.WithColorProfile(colorprofile.ASCII))
	}
	_, err := tea.NewProgram(a, settings...).Run()
	if err != nil && !errors.Is(err, tea.ErrInterrupted) && !errors.Is(err, context.Canceled) {
		return fmt.Errorf("explorer: %w", err)
	}
	return a.err
}

func (a *app) listen() {
	updates := a.updates
	if updates == nil {
		return
	}
	a.do(func() tea.Msg {
		if update, ok := <-updates; ok {
			return update
		}
		return nil
	})
}

func (a *app) receive(update Update) {
	if update.Err != nil {
		a.err = update.Err
		a.do(tea.Quit)
		return
	}
	a.listen()
	if update.Snapshot == nil {
		update.Snapshot = a.env.Snapshot
	}
	a.keepHistory(&update.Status)
	a.env.Status = update.Status
	a.fit()
	for _, t := range a.tabs {
		if watcher, ok := t.view.(view.Watcher); ok {
			watcher.Watch()
		}
	}
	a.pickFirstTab()
	a.refresh()
}

// keepHistory carries over what tells new data from old, which only one Update brings.
func (a *app) keepHistory(next *view.Status) {
	if !next.Loaded {
		return
	}
	before := a.env.Snapshot
	if a.env.Loaded {
		next.History = a.env.History
	} else {
		next.History = cmp.Or(next.History, next.Snapshot)
		before = next.History
	}
	if next.Snapshot != before {
		a.env.Grew = a.env.Now
	}
	if a.env.Loaded && next.Snapshot.Dropped().Traces > 0 {
		next.History = nil // it would keep them in memory
	}
}
