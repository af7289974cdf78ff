package count

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

// parseTree reads spans that are separated by "|". Each has a dot for each level of its depth,
// then its kind, then words for parseRecord: "agent in=5 | .chat in=5".
func parseTree(t *testing.T, symbols *record.Symbols, script string) ([]Node, []record.Record) {
	t.Helper()
	lines := strings.Split(script, "|")
	nodes := make([]Node, len(lines))
	records := make([]record.Record, len(lines))
	depths := make([]int, len(lines))
	for i, line := range lines {
		first, words, _ := strings.Cut(strings.TrimSpace(line), " ")
		depths[i] = strings.Count(first, ".")
		r := &records[i]
		*r = parseRecord(t, symbols, fmt.Sprintf("%d %s", idAt(i), words))
		r.Kind = record.KindNamed(strings.Trim(first, "."))
		span := Span{&r.Labels, new(r.Usage), r.Flags.Has(record.CountedElsewhere)}
		nodes[i] = Node{Span: span, ID: r.ID, Time: Interval{r.Start, r.End}, Agent: r.Agent, Role: span.OwnRole()}
	}
	for i := range nodes {
		end := i + 1
		for end < len(nodes) && depths[end] > depths[i] {
			end++
		}
		nodes[i].End = int32(end)
	}
	return nodes, records
}

// idAt is the id of the span at a position, unless its words give another.
func idAt(position int) record.ID { return record.ID(position + 1) }

// treeCase is a script for parseTree, and a word for each span after SettleTree: its role, with
// "?" if it is in doubt, and with its input and output if a transfer has changed its record.
type treeCase struct{ name, script, want string }

func expectSettled(t *testing.T, cases []treeCase) {
	t.Helper()
	names := [...]string{Step: "step", Call: "call", OuterCall: "outer", Wrapper: "wrapper", Repeat: "repeat", InnerCall: "inner"}
	for _, c := range cases {
		symbols := record.NewSymbols()
		nodes, records := parseTree(t, symbols, c.script)
		_, before := parseTree(t, symbols, c.script)
		settlement := SettleTree(nodes, symbols)
		for _, transfer := range settlement.Transfers {
			transfer.Apply(&records[transfer.To], &records[transfer.From])
		}
		words := make([]string, len(nodes))
		for i, n := range nodes {
			words[i] = names[n.Role]
			if records[i] != before[i] {
				words[i] += fmt.Sprintf(":%d>%d", records[i].Usage.Input, records[i].Usage.Output)
			}
		}
		for _, doubt := range settlement.Doubts {
			words[doubt.Position] += "?"
		}
		if got := strings.Join(words, " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestASpanIsACallByItsTokensOrItsKind(t *testing.T) {
	expectSettled(t, []treeCase{
		{"neither", "tool", "step"},
		{"input", "span in=5", "call"},
		{"output", "span out=5", "call"},
		{"its kind", "embedding", "call"},
		{"counted elsewhere", "chat in=5 repeat", "repeat"},
		{"and a wrapper too", "chat in=5 repeat | .chat in=5", "wrapper call"},
	})
}

func TestWhichSpansMayRepeatOthers(t *testing.T) {
	for _, c := range []struct {
		span                      string
		hasChildren, isLast, want bool
	}{
		{span: "chat", hasChildren: true, want: true},
		{span: "span finish=2", hasChildren: true, want: true},
		{span: "agent", hasChildren: true},
		{span: "agent in=5 model=m", want: true},
		{span: "span in=5", want: true},
		{span: "chat in=5 anonymous", isLast: true},
		{span: "span in=5 model=m", isLast: true},
		{span: "span in=5 model=m anonymous"},
		{span: "span in=5 model=m anonymous", isLast: true, want: true},
	} {
		nodes, _ := parseTree(t, record.NewSymbols(), c.span)
		if nodes[0].MayRepeatOthers(c.hasChildren, c.isLast) != c.want {
			t.Errorf("%+v", c)
		}
	}
}
