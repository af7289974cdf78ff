package count

import (
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

func TestOnlyACopyThatItsSubAgentHasIsHidden(t *testing.T) {
	subAgentHas := func(id record.ID) bool { return id == 1 }
	for _, c := range []struct {
		id    record.ID
		flags record.Flags
		want  bool
	}{{1, record.InlinedSubAgent, true}, {2, record.InlinedSubAgent, false}, {1, 0, false}} {
		if IsInlinedCopy(c.id, c.flags, subAgentHas) != c.want {
			t.Errorf("wrong for %+v", c)
		}
	}
}
