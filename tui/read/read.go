// Package read is the explorer's Read view: what a run said, each message once.
package read

import (
	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/tui/view"
)

// View is the Read view.
type View struct {
	env    *view.Env
	target view.OpenRead
}

// New returns the Read view.
func New(env *view.Env) *View { return &View{env: env} }

// Open shows the conversation of a target.
func (v *View) Open(target view.OpenRead) { v.target = target }

// Refresh implements view.View.
func (v *View) Refresh() {}

// Key implements view.View.
func (v *View) Key(tea.KeyPressMsg) bool { return false }

// Mouse implements view.View.
func (v *View) Mouse(view.Mouse) {}

// Render implements view.View.
func (v *View) Render() []string { return view.NoData(v.env) }

// Hints implements view.View.
func (v *View) Hints() []key.Binding { return nil }
