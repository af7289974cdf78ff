package redact

import (
	"github.com/valyala/fastjson"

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

// planLines divides a copy of flat lines into parts, a block each.
func (c Copy) planLines() plan {
	portions := c.portions()
	return plan{parts: len(portions), newEncoder: func(r redactor) partEncoder {
		w := &lineWriter{redactor: r, symbols: c.Selection.Snapshot().Symbols()}
		return func(block int) ([]byte, error) {
			wanted := portions[block]
			if wanted == nil {
				return nil, nil
			}
			w.out = w.out[:0]
			err := c.Lines.Replay(uint32(block), func(index uint32, r *record.Record, line *fastjson.Value) {
				if int(index) < len(wanted) && wanted[index] != leftOut {
					w.writeLine(r, line, wanted[index])
				}
			})
			return w.out, err
		}
	}}
}

// portions returns how much to copy of each line, by its block and its index there.
func (c Copy) portions() [][]portion {
	var portions [][]portion
	details := c.Selection.Snapshot().NewDetailReader()
	for matches := range c.Selection.Matches() {
		for span := range matches.Shown() {
			wanted := wholeLine
			if c.Selection.Filtered() && (!matches.Has(span.Position()) || span.IsWrapper()) {
				wanted = withoutCounts
			}
			details.Origins(span, func(o record.Origin) {
				portions = extendTo(portions, o.Block)
				portions[o.Block] = extendTo(portions[o.Block], o.Index)
				portions[o.Block][o.Index] = max(portions[o.Block][o.Index], wanted)
			})
		}
	}
	return portions
}

// extendTo extends a list so that it has an index.
func extendTo[T any](list []T, index uint32) []T {
	return append(list, make([]T, max(int(index)+1-len(list), 0))...)
}
