package report

import "github.com/tracewalk/tracewalk/model/record"

// Mask returns what hides the private parts of names in this output. It is nil for plain
// text, which is for the user's own eyes.
func (out Output) Mask() *record.Mask {
	if out.Form == Text {
		return nil
	}
	return out.Privacy.Mask()
}
