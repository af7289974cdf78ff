package redact

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/internal/jsonwrite"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/wording"
)

// Lines is an input of flat JSON lines.
type Lines struct {
	// Replay shows the lines of one block again, each with what was read from it.
	Replay func(block uint32, visit func(index uint32, r *record.Record, line *fastjson.Value)) error
	// AppendJSON appends part of a line as the reader saw it.
	AppendJSON func(dst []byte, v *fastjson.Value) []byte
}

// share is how much of a line goes into the copy.
type share uint8

const (
	nothing share = iota
	unspent       // all but its counts: the calls that they sum may be left out
	entirety
)

// planLines divides a copy of flat lines into parts, a block each.
func (c Copy) planLines() (int, func(policy) part) {
	snapshot := c.Selection.Snapshot()
	details := snapshot.NewDetailReader()
	var shares [][]share // by block and index
	for matches := range c.Selection.Matches() {
		for span := range matches.Shown() {
			wanted := entirety
			if c.Selection.Filtered() && (!matches.Has(span.Position()) || span.IsWrapper()) {
				wanted = unspent
			}
			details.Origins(span, func(o record.Origin) {
				shares = reach(shares, o.Block)
				shares[o.Block] = reach(shares[o.Block], o.Index)
				shares[o.Block][o.Index] = max(shares[o.Block][o.Index], wanted)
			})
		}
	}
	return len(shares), func(policy policy) part {
		w := &lineWriter{policy: policy, input: c.Lines, symbols: snapshot.Symbols()}
		return func(block int) ([]byte, error) {
			if w.out = w.out[:0]; shares[block] == nil {
				return nil, nil
			}
			err := c.Lines.Replay(uint32(block), func(index uint32, r *record.Record, line *fastjson.Value) {
				if int(index) < len(shares[block]) && shares[block][index] != nothing {
					w.line(r, line, shares[block][index])
				}
			})
			return w.out, err
		}
	}
}

// reach extends a list so that it has an index.
func reach[T any](list []T, index uint32) []T {
	return append(list, make([]T, max(int(index)+1-len(list), 0))...)
}

// lineWriter redacts flat records key by key.
type lineWriter struct {
	policy
	input   *Lines
	symbols *record.Symbols
	out     []byte
	scratch []byte

	record  *record.Record
	share   share
	written [field.Meanings]bool
	// lostRule says that a dropped value may have borne on the counts.
	lostRule bool
}

func (w *lineWriter) line(r *record.Record, line *fastjson.Value, s share) {
	start := len(w.out)
	w.begin(r, line, s)
	switch {
	case s == unspent:
	case w.lostRule:
		tally := w.tally
		w.out, w.tally = w.out[:start], nil
		w.begin(r, line, unspent)
		w.tally = tally
		w.restate()
		fallthrough
	default:
		if !w.written[field.Finish] {
			w.label("finish_reason", r.Finish.String()) // it was inside the reply
		}
	}
	if r.Start != 0 && r.End == 0 && !w.written[field.Start] && !w.written[field.End] && !r.Flags.Has(record.Anonymous) {
		w.label("start_time", wording.MachineTime(r.Start)) // a word that has gone made its time the start
	}
	w.out = append(w.out, "}\n"...)
}

func (w *lineWriter) begin(r *record.Record, line *fastjson.Value, s share) {
	w.record, w.share, w.written, w.lostRule = r, s, [field.Meanings]bool{}, false
	w.out = append(w.out, '{')
	w.members("", line)
}

// restate writes what the call spent, where reading that took a value which has gone.
func (w *lineWriter) restate() {
	r := w.record
	if !w.written[field.Model] {
		w.label("gen_ai.response.model", w.symbols.Text(r.Model))
	}
	if !w.written[field.Provider] {
		w.label("gen_ai.provider.name", w.symbols.Text(r.Provider))
	}
	for i, count := range counts(r.Usage) {
		if count != 0 {
			w.key(countKeys[i])
			w.out = strconv.AppendUint(w.out, uint64(count), 10)
		}
	}
	if r.Cost != 0 {
		w.key(costKey)
		w.out = strconv.AppendFloat(w.out, r.Cost, 'g', -1, 64)
	}
}

func (w *lineWriter) label(key, text string) {
	if text != "" {
		w.key(key)
		w.out = jsonwrite.AppendQuoted(w.out, text)
	}
}

func (w *lineWriter) key(key string) {
	if w.out[len(w.out)-1] != '{' {
		w.out = append(w.out, ',')
	}
	w.out = append(jsonwrite.AppendQuoted(w.out, key), ':')
}

func (w *lineWriter) members(prefix string, object *fastjson.Value) {
	object.GetObject().Visit(func(name []byte, v *fastjson.Value) {
		before, key := len(w.out), prefix+view(name)
		w.key(view(name))
		if !w.member(key, v) {
			w.out = w.out[:before]
		}
	})
}

// member writes a value, unless nothing of it may be passed on.
func (w *lineWriter) member(key string, v *fastjson.Value) bool {
	f := w.lookUp(key)
	m := f.Meaning
	if w.share == unspent && (m.IsCount() || m.IsCost() || m == field.Finish) {
		return false
	}
	if v.Type() == fastjson.TypeObject && !m.IsContent() {
		return w.object(key, m, v)
	}
	a := w.attribute(key, v)
	value, fate := f.judge(a)
	if fate == Dropped || a.Value == "" {
		value, fate = w.substitute(m, a)
	}
	switch w.note(key, fate); {
	case fate == Dropped:
		w.lostRule = w.lostRule || f.Rule != field.NoRule && f.Rule != field.Reply && f.Rule != field.ToolRequest
		return false
	case fate == Kept && (a.Type == field.JSON || a.Type == field.Number && !json.Valid(w.scratch)):
		(*jsonwrite.Buffer)(&w.out).Value(json.RawMessage(value))
	case fate == Kept && v.Type() != fastjson.TypeString:
		w.out = append(w.out, cmp.Or(value, "null")...)
	default:
		w.out = jsonwrite.AppendQuoted(w.out, value)
	}
	w.written[m] = w.written[m] || value != ""
	return true
}

func (w *lineWriter) object(key string, m field.Meaning, v *fastjson.Value) bool {
	start := len(w.out)
	w.out = append(w.out, '{')
	w.members(key+".", v)
	switch {
	case len(w.out) > start+1:
		w.out = append(w.out, '}')
	case m == field.Error && v.GetObject().Len() > 0:
		w.out = append(w.out[:start], `"error"`...)
	default:
		return false
	}
	return true
}

func (w *lineWriter) attribute(key string, v *fastjson.Value) record.Attribute {
	a := record.Attribute{Key: key, Type: field.JSON}
	switch v.Type() {
	case fastjson.TypeNull:
		return record.Attribute{Key: key}
	case fastjson.TypeString:
		return record.Attribute{Key: key, Value: view(v.GetStringBytes())}
	case fastjson.TypeNumber:
		a.Type = field.Number
	case fastjson.TypeTrue, fastjson.TypeFalse:
		a.Type = field.Bool
	}
	w.scratch = w.input.AppendJSON(w.scratch[:0], v)
	a.Value = view(w.scratch)
	return a
}

// substitute returns what stands for a value that is empty or not safe, so that the
// line is read as before.
func (w *lineWriter) substitute(m field.Meaning, a record.Attribute) (string, Fate) {
	r := w.record
	failed, isText := r.Flags.Has(record.Failed), a.Type != field.JSON
	var stand string
	switch {
	case a.Value == "" && (m.IsStored() || w.privacy.Keeps(a.Key)):
		return "", Kept
	case a.Value == "":
	case m == field.Name && a.Value == w.symbols.Text(r.Name):
		return a.Value, Kept
	case m == field.Name && r.Name != 0 && !w.written[m] && strings.HasSuffix(w.symbols.Text(r.Name), "…"):
		stand = w.symbols.Text(r.Name)
	case isText && w.isID(m, a.Value):
		if stand = w.id(a.Value); stand == a.Value {
			return stand, Kept
		}
	case failed && (m == field.Error || m == field.ErrorType || m == field.ErrorMessage):
		stand = "error"
	case m == field.Status && field.Statuses.Name(a.Value) != "":
		stand = field.Statuses.Name(a.Value)
	case (m == field.Kind || m == field.LooseKind) && isText:
		stand = field.Kinds.Name(a.Value)
	case m == field.Finish:
		stand = r.Finish.String()
	case m == field.Address:
		stand = w.address(a.Value)
	case m == field.Start && r.Start != 0:
		stand = wording.MachineTime(r.Start)
	case (m == field.End || m == field.Timestamp) && r.End != 0 && !r.Flags.Has(record.DurationOnly):
		stand = wording.MachineTime(r.End)
	case (m == field.Message || m == field.Level) && (r.Flags.Has(record.Attachment|record.Logged) || r.Trace == 0 && r.Usage.Tokens() == 0):
		stand = "[redacted]" // without it, the line would not be a log
	}
	if stand == "" {
		return "", Dropped
	}
	return stand, Replaced
}

// isID reports whether a value is one that holds spans together. A bare "id" or "parent" may be anything.
func (w *lineWriter) isID(m field.Meaning, value string) bool {
	switch m {
	case field.TraceID, field.SpanID, field.RequestID, field.Run, field.ParentRun, field.Session, field.CallID:
		return true
	case field.RecordID:
		return value == w.symbols.IDText(w.record.ID)
	}
	return m == field.ParentID && value == w.symbols.IDText(w.record.Parent)
}
