package count

import (
	"fmt"
	"testing"
)

func TestAdviceCountsOnce(t *testing.T) {
	advice := func(caller, n, input int) string {
		return fmt.Sprintf("chat advice in=%d id=%d", input, int64(AdviceID(idAt(caller), uint32(n))))
	}
	expectSettled(t, []treeCase{
		{"a wrapper lists it too", "chat in=5 | .chat in=5 | ." + advice(1, 1, 90) + "|" + advice(0, 1, 90), "wrapper call call repeat"},
		{"only the wrapper does", "chat in=5 | .chat in=5 |" + advice(0, 1, 90), "wrapper call call"},
		{"the wrapper lists one more", "chat in=5 | .chat in=5 | ." + advice(1, 1, 90) + "|" + advice(0, 1, 70) + "|" + advice(0, 2, 90), "wrapper call call call repeat"},
		{"two wrappers list it", "chat in=5 | .chat in=5 | ..chat in=5 | ." + advice(1, 1, 90) + "|" + advice(0, 1, 90), "wrapper wrapper call repeat call"},
		{"a wrapper lists two alike", "chat in=5 | .chat in=5 |" + advice(0, 1, 90) + "|" + advice(0, 2, 90), "wrapper call call call"},
		{"two calls list one each", "agent in=9 | .chat in=4 | ." + advice(1, 1, 90) + "| .chat in=5 | ." + advice(3, 1, 90), "wrapper call call call call"},
		{"an inner call lists it too", "chat in=5 | .chat | ." + advice(1, 1, 90) + "|" + advice(0, 1, 90), "call repeat repeat call"},
		{"one with a finish reason", "chat in=5 | .chat finish=2 | ." + advice(1, 1, 90) + "|" + advice(0, 1, 90), "outer:5>0 inner repeat call"},
	})
}
