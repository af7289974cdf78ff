package record

import (
	"fmt"
	"math/bits"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// A seal is one attribute of a span that tracewalk wrote. It holds what OTLP has no
// place for, and says that the span needs no more interpreting:
//
//	chat finish=length failed call=9f3a id=sp5

// flagNames are by bit.
var flagNames = func() (names [16]string) {
	for flag, name := range map[Flags]string{
		Failed: "failed", Running: "running", Tripped: "tripped", DurationOnly: "timeless", Anonymous: "anonymous",
		Row: "row", Echo: "echo", Attachment: "attachment", Elastic: "elastic", Synthetic: "synthetic",
		Shared: "shared", Repeat: "repeat", Ended: "ended", Inlined: "inlined", Logged: "logged", Placed: "placed",
	} {
		names[bits.TrailingZeros16(uint16(flag))] = name
	}
	return names
}()

// AppendSeal appends the seal of a record, without its ids.
func (r *Record) AppendSeal(dst []byte) []byte {
	dst = append(dst, r.Kind.String()...)
	if r.Finish != FinishNone {
		dst = append(append(dst, " finish="...), r.Finish.String()...)
	}
	for flags := uint16(r.Flags); flags != 0; flags &= flags - 1 {
		dst = append(append(dst, ' '), flagNames[bits.TrailingZeros16(flags)]...)
	}
	if r.Flags.Has(DurationOnly) {
		dst = fmt.Appendf(dst, " nanoseconds=%d", r.End)
	}
	if r.Call != 0 {
		dst = strconv.AppendUint(append(dst, " call="...), uint64(r.Call), 16)
	}
	return dst
}

// AppendSealID adds the true "trace", "id" or "parent" of a span to its seal, where
// OTLP's own field holds a substitute.
func AppendSealID(seal []byte, name, id string) []byte {
	return append(append(append(append(seal, ' '), name...), '='), url.QueryEscape(id)...)
}

// Unseal sets all that a seal says. It ignores words that it does not know.
func (r *Record) Unseal(seal string, symbols *Symbols, ids *IDLog) {
	kind, words, _ := strings.Cut(seal, " ")
	r.Kind, r.Finish, r.Flags, r.Call = Kind(max(slices.Index(kindNames[:], kind), 0)), FinishNone, 0, 0
	for word := range strings.FieldsSeq(words) {
		name, value, _ := strings.Cut(word, "=")
		value, _ = url.QueryUnescape(value)
		switch name {
		case "finish":
			r.Finish = Finish(max(slices.Index(finishNames[:], value), 0))
		case "nanoseconds":
			r.End, _ = strconv.ParseInt(value, 10, 64)
		case "call":
			key, _ := strconv.ParseUint(value, 16, 64)
			r.Call = Key(key)
		case "trace":
			r.Trace = symbols.Intern(value)
		case "id":
			r.ID = ids.ID(value)
		case "parent":
			r.Parent = ids.ID(value)
		default:
			if bit := slices.Index(flagNames[:], name); bit >= 0 && name != "" {
				r.Flags |= 1 << bit
			}
		}
	}
}
