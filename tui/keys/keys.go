// Package keys is the explorer's one keymap. The help screen is built from it.
package keys

import "charm.land/bubbles/v2/key"

func bind(label, help string, keys ...string) key.Binding {
	return key.NewBinding(key.WithKeys(keys...), key.WithHelp(label, help))
}

// The bindings. Each belongs to one of Groups.
var (
	Up       = bind("↑ k", "up", "up", "k")
	Down     = bind("↓ j", "down", "down", "j")
	PageUp   = bind("pgup", "page up", "pgup", "ctrl+b", "ctrl+u")
	PageDown = bind("pgdn", "page down", "pgdown", "ctrl+f", "ctrl+d")
	Top      = bind("g", "first row", "g", "home")
	Bottom   = bind("G", "last row", "G", "end")

	Left      = bind("← h", "fold, or go to the parent", "left", "h")
	Right     = bind("→ l", "unfold, or go to a child", "right", "l")
	Fold      = bind("space", "fold or unfold", "space")
	FoldAll   = bind("-", "fold all", "-")
	UnfoldAll = bind("+", "unfold all", "+", "=")
	Zoom      = bind("z", "zoom to this subtree", "z")
	Steps     = bind(".", "steps only, or all spans", ".")

	NextProblem     = bind("e", "next problem", "e")
	PreviousProblem = bind("E", "previous problem", "E")
	StepBefore      = bind("b", "the step before", "b")
	Parent          = bind("p", "parent", "p")
	Root            = bind("r", "root, with the path lit", "r")
	Costliest       = bind("$", "costliest, then the next", "$")
	JumpBack        = bind("bksp", "back from a jump (ctrl+o)", "backspace", "ctrl+o")
	NextTrace       = bind("]", "next trace", "]")
	PreviousTrace   = bind("[", "previous trace", "[")

	Filter        = bind("/", "filter", "/")
	NextMatch     = bind("n", "next match", "n")
	PreviousMatch = bind("N", "previous match", "N")
	Origin        = bind("o", "where a phrase came from", "o")
	Sort          = bind("s", "sort", "s")
	GroupBy       = bind("a", "group Stats by any key", "a")
	Follow        = bind("f", "follow the newest", "f")

	Content = bind("c", "show this trace's content", "c")
	Copy    = bind("y", "copy a note, or a message", "y")
	Note    = bind("Y", "show it, to select", "Y")
	Save    = bind("w", "save trace with content", "w")
	Diff    = bind("d", "mark two traces to diff", "d")

	Views    = bind("1-6", "the views in the header", "1", "2", "3", "4", "5", "6")
	Pane     = bind("tab", "other pane", "tab", "shift+tab")
	Open     = bind("enter", "open", "enter")
	Back     = bind("esc", "back, or clear the filter", "esc")
	Problems = bind("!", "doubts and alerts", "!")
	Help     = bind("?", "help", "?")
	Suspend  = bind("ctrl+z", "suspend", "ctrl+z")
	Quit     = bind("q", "quit (ctrl+c)", "q", "ctrl+c")
)

// Group is a section of the help screen.
type Group struct {
	Title    string
	Bindings []key.Binding
}

// Groups lists every binding, as the help screen shows them.
func Groups() []Group {
	return []Group{
		{"Jump", []key.Binding{NextProblem, PreviousProblem, StepBefore, Parent, Root, Costliest, JumpBack, NextTrace, PreviousTrace}},
		{"Find", []key.Binding{Filter, NextMatch, PreviousMatch, Origin, Sort, GroupBy, Follow}},
		{"Inspect", []key.Binding{Content, Copy, Note, Save, Diff}},
		{"Fold", []key.Binding{Fold, Left, Right, FoldAll, UnfoldAll, Zoom, Steps}},
		{"Views", []key.Binding{Views, Pane, Open, Back, Problems, Help, Suspend, Quit}},
		{"Move", []key.Binding{Up, Down, PageUp, PageDown, Top, Bottom}},
	}
}

// Hint returns a binding with the words that one view's footer has for it.
func Hint(binding key.Binding, words string) key.Binding {
	binding.SetHelp(binding.Help().Key, words)
	return binding
}
