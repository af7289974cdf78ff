package record

import (
	"math/bits"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// A seal is the attribute "tracewalk.seal" of a span that tracewalk itself wrote, in a
// recording or a redacted copy. It holds what OTLP has no place for, and tells a reader
// to take the span as it is. It is the span's kind, followed by words:
//
//	chat finish=length failed call=9f3a id=sp5

// AppendSeal appends the seal of a record, without its ids.
func (r *Record) AppendSeal(seal []byte) []byte {
	seal = append(seal, r.Kind.String()...)
	if r.Finish != FinishNone {
		seal = appendSealValue(seal, "finish", r.Finish.String())
	}
	for left := uint64(r.Flags); left != 0; left &= left - 1 {
		seal = append(seal, ' ')
		seal = append(seal, flagWords[bits.TrailingZeros64(left)]...)
	}
	if r.Flags.Has(DurationOnly) {
		seal = appendSealValue(seal, "nanoseconds", strconv.FormatInt(r.End, 10))
	}
	seal = appendSealKey(seal, "call", r.Call)
	seal = appendSealKey(seal, "spawns", r.Spawns)
	return appendSealKey(seal, "spawnedby", r.SpawnedBy)
}

func appendSealKey(seal []byte, name string, key Key) []byte {
	if key == 0 {
		return seal
	}
	return appendSealValue(seal, name, strconv.FormatUint(uint64(key), 16))
}

func parseSealKey(hex string) Key {
	key, _ := strconv.ParseUint(hex, 16, 64)
	return Key(key)
}

// AppendSealID adds a span's true "trace", "id" or "parent" to its seal. That is needed
// where OTLP's own field, which must be hex, holds a substitute.
func AppendSealID(seal []byte, name, id string) []byte {
	return appendSealValue(seal, name, url.QueryEscape(id))
}

func appendSealValue(seal []byte, name, value string) []byte {
	seal = append(seal, ' ')
	seal = append(seal, name...)
	seal = append(seal, '=')
	return append(seal, value...)
}

// Unseal replaces the record's kind, finish reason, flags and keys by those of a seal,
// and its ids where the seal gives them. It ignores words that it does not know.
func (r *Record) Unseal(seal string, symbols *Symbols, ids *IDLog) {
	kind, words, _ := strings.Cut(seal, " ")
	r.Kind = KindNamed(kind)
	r.Finish = FinishNone
	r.Flags = 0
	r.Call = 0
	for word := range strings.FieldsSeq(words) {
		name, value, _ := strings.Cut(word, "=")
		value, _ = url.QueryUnescape(value)
		switch name {
		case "finish":
			r.Finish = FinishNamed(value)
		case "nanoseconds":
			r.End, _ = strconv.ParseInt(value, 10, 64)
		case "call":
			r.Call = parseSealKey(value)
		case "spawns":
			r.Spawns = parseSealKey(value)
		case "spawnedby":
			r.SpawnedBy = parseSealKey(value)
		case "trace":
			r.Trace = symbols.Intern(value)
		case "id":
			r.ID = ids.ID(value)
		case "parent":
			r.Parent = ids.ID(value)
		default:
			if bit := slices.Index(flagWords[:], name); bit >= 0 {
				r.Flags |= 1 << bit
			}
		}
	}
}
