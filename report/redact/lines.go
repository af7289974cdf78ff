package redact

import (
	"cmp"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/record"
)

// Lines is an input of flat JSON lines.
type Lines struct {
	// Replay shows the lines of one block again, each with what was read from it.
	Replay func(block uint32, visit func(index uint32, r *record.Record, line *fastjson.Value)) error
}

// portion is how much of a line goes into the copy.
type portion uint8

const (
	leftOut       portion = iota
	withoutCounts         // since the calls that its counts sum may be left out
	wholeLine
)

// linePlan says what to write of one line.
type linePlan struct {
	portion portion
	isFirst bool // to be planned, so that it takes the doubts about the input
	isStep  bool // it is the first line of a tool or a retrieval, whose span is in linePlans.steps
}

// linePlans has the plan of each line, by its block and its index there.
type linePlans struct {
	blocks [][]linePlan
	steps  map[record.Origin]model.Span
}

// planLines divides a copy of flat lines into parts, a block each.
func (c Copy) planLines() plan {
	plans := c.linePlans()
	snapshot := c.Selection.Snapshot()
	return plan{parts: len(plans.blocks), newEncoder: func(r redactor) partEncoder {
		w := &lineWriter{redactor: r, symbols: snapshot.Symbols()}
		details := snapshot.NewDetailReader()
		return func(block int) ([]byte, error) {
			lines := plans.blocks[block]
			if lines == nil {
				return nil, nil
			}
			w.out = w.out[:0]
			var detailErr error
			err := c.Lines.Replay(uint32(block), func(index uint32, r *record.Record, line *fastjson.Value) {
				if int(index) >= len(lines) || lines[index].portion == leftOut {
					return
				}
				added := additions{spanDoubts: w.symbols.Text(r.Doubts)}
				if lines[index].isFirst {
					added.inputDoubts = snapshot.InputDoubts()
				}
				if lines[index].isStep {
					step := plans.steps[record.Origin{Block: uint32(block), Index: index}]
					detail, err := details.Borrow(step)
					detailErr = cmp.Or(detailErr, err)
					added.tool = conversation.ToolIOOf(detail)
					added.title = step.Title()
				}
				w.writeLine(r, line, lines[index].portion, added)
			})
			return w.out, cmp.Or(err, detailErr)
		}
	}}
}

func (c Copy) linePlans() linePlans {
	plans := linePlans{steps: map[record.Origin]model.Span{}}
	details := c.Selection.Snapshot().NewDetailReader()
	for matches := range c.Selection.Matches() {
		for span := range matches.Shown() {
			wanted := wholeLine
			if c.Selection.Filtered() && (!matches.Has(span.Position()) || span.IsWrapper()) {
				wanted = withoutCounts
			}
			needsDigests := isStep(span)
			details.Origins(span, func(o record.Origin) {
				line := plans.at(o)
				line.portion = max(line.portion, wanted)
				if needsDigests {
					line.isStep = true
					plans.steps[o] = span
				}
				needsDigests = false
			})
		}
	}
	return plans
}

// at returns the plan of a line, and makes room for it if need be.
func (p *linePlans) at(o record.Origin) *linePlan {
	isFirst := len(p.blocks) == 0
	p.blocks = extendTo(p.blocks, o.Block)
	p.blocks[o.Block] = extendTo(p.blocks[o.Block], o.Index)
	line := &p.blocks[o.Block][o.Index]
	line.isFirst = line.isFirst || isFirst
	return line
}

// extendTo extends a list so that it has an index.
func extendTo[T any](list []T, index uint32) []T {
	return append(list, make([]T, max(int(index)+1-len(list), 0))...)
}
