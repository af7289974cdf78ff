package tree_test

import (
	"testing"

	"github.com/tracewalk/tracewalk/tui/view"
)

func TestAMatchShowsItsExcerptWithContentAndOpensRead(t *testing.T) {
	d, v := open(t, frameworkStore(3))
	d.Filter("needle1").Lacks("pattern: needle1")
	d.Press("c").On("pattern: needle1").Press("enter").Asked(view.OpenRead{Span: v.ChosenSpan()})
	d.Press("c").Lacks("pattern: needle1")
}
