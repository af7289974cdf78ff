// Package viewtest drives one view without the app, for tests.
package viewtest

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/tui/keys"
	"github.com/tracewalk/tracewalk/tui/theme"
	"github.com/tracewalk/tracewalk/tui/view"
)

// Driver plays the app's part for one view. Its methods return once the background
// work that they caused is done, and return the Driver so that calls can be chained.
type Driver struct {
	Env *view.Env
	t   testing.TB
}

// NewEnv returns an Env of this size, without colours, whose input has been loaded.
func NewEnv(snapshot *model.Snapshot, width, height int) *view.Env {
	status := view.Status{Snapshot: snapshot, Loaded: true}
	return &view.Env{Status: status, Theme: theme.Plain(), Width: width, Height: height}
}

// Finish runs an Env's background work, and whatever that starts, to its end.
func Finish(env *view.Env) {
	for jobs := env.TakeJobs(); len(jobs) > 0; jobs = env.TakeJobs() {
		for _, job := range jobs {
			apply := job()
			apply()
		}
	}
}

// Open opens a view that was made with env.
func Open(t testing.TB, env *view.Env, v view.View) *Driver {
	env.Open = v
	d := &Driver{Env: env, t: t}
	return d.Refresh()
}

// Refresh tells the view that the Env has changed.
func (d *Driver) Refresh() *Driver {
	d.Env.Open.Refresh()
	Finish(d.Env)
	return d
}

// Receive gives the view new data.
func (d *Driver) Receive(snapshot *model.Snapshot) *Driver {
	d.Env.Snapshot = snapshot
	return d.Refresh()
}

// Filter applies a filter. The empty text clears it.
func (d *Driver) Filter(text string) *Driver {
	d.t.Helper()
	filter, err := query.ParseFilter(text, d.Env.Now)
	if err != nil {
		d.t.Fatal(err)
	}
	d.Env.Filter = filter
	return d.Refresh()
}

// Press sends keys, which are named as for keys.Parse.
func (d *Driver) Press(names string) *Driver {
	for _, msg := range keys.Parse(names) {
		d.Env.Open.Key(msg)
		Finish(d.Env)
	}
	return d
}

// Click clicks on a cell of the view.
func (d *Driver) Click(x, y int) *Driver {
	d.Env.Open.Mouse(view.Mouse{X: x, Y: y})
	Finish(d.Env)
	return d
}

// Text is the view's lines without styles.
func (d *Driver) Text() string { return ansi.Strip(strings.Join(d.Env.Open.Render(), "\n")) }

// Shows checks that the view has texts, one after another.
func (d *Driver) Shows(texts ...string) *Driver {
	d.t.Helper()
	rest := d.Text()
	for _, text := range texts {
		_, after, found := strings.Cut(rest, text)
		if !found {
			d.t.Fatalf("the view lacks %q, of %q in that order:\n%s", text, texts, d.Text())
		}
		rest = after
	}
	return d
}

// Lacks checks that the view has none of texts.
func (d *Driver) Lacks(texts ...string) *Driver {
	d.t.Helper()
	for _, text := range texts {
		if strings.Contains(d.Text(), text) {
			d.t.Fatalf("the view has %q:\n%s", text, d.Text())
		}
	}
	return d
}

// On checks that the row under the cursor has a text.
func (d *Driver) On(text string) *Driver {
	d.t.Helper()
	for line := range strings.Lines(d.Text()) {
		if strings.HasPrefix(line, "▶") && strings.Contains(line, text) {
			return d
		}
	}
	d.t.Fatalf("the cursor is not on %q:\n%s", text, d.Text())
	return d
}

// Asked checks the latest request that the view has made, and forgets all so far.
func (d *Driver) Asked(want view.Request) *Driver {
	d.t.Helper()
	requests := d.Env.TakeRequests()
	if len(requests) == 0 || requests[len(requests)-1] != want {
		d.t.Fatalf("the view asked for %+v, want %+v last", requests, want)
	}
	return d
}
