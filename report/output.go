package report

import (
	"io"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// Output is where and how a command writes its result.
type Output struct {
	io.Writer
	Form    Form
	Style   termtext.Style
	Privacy privacy.Policy
}

const outputBuffer = 64 << 10

// Form is the shape of a command's output.
type Form uint8

// The forms of output. All but Text are made to be passed on.
const (
	Text Form = iota
	JSON
	CSV
	Markdown
)

// first returns up to limit items, or all of them if that is 0.
func first[T any](items []T, limit int) []T {
	if limit == 0 {
		return items
	}
	return items[:min(len(items), limit)]
}

// allow returns a value as far as the form of output lets it through.
func (out Output) allow(a record.Attribute) (string, bool) {
	if out.Form == Text {
		return out.Privacy.Shown(a)
	}
	return out.Privacy.PassedOn(a)
}

// label is Label where a title may show, and else the span's name.
func (out Output) label(span model.Span, width int) string {
	if out.Form == Text {
		return wording.Label(span, width)
	}
	return termtext.Clip(span.Name(), width)
}
