package report

import (
	"io"
)

// Output is where and how a command writes its result.
type Output struct {
	io.Writer
	Form    Form
	Style   Style
	Privacy Privacy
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
