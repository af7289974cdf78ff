package field

import (
	"fmt"
	"maps"
	"strings"
)

// Mapping says that a key of the user's own means what a known key does.
type Mapping struct{ Key, Known string }

// Nothing is what a key is mapped to if it is to have no meaning.
const Nothing = "none"

// mapped has the known key of each key that Map was given, by its normal spelling.
var mapped = map[string]string{}

// UnknownKeyError says that a Mapping names a key that the table lacks.
type UnknownKeyError struct{ Mapping }

func (e UnknownKeyError) Error() string {
	return fmt.Sprintf("%q is not a key that tracewalk knows", e.Known)
}

// Map adds the user's keys to the table, for the whole program. Each outranks the table's own
// keys, and a later mapping of a key replaces an earlier one. Call it before any other goroutine
// looks a key up.
func Map(mappings ...Mapping) error {
	added := map[string]Field{}
	for _, m := range mappings {
		f := Lookup(m.Known)
		isUsable := f != Field{} && f.Meaning != Seal
		if !isUsable && m.Known != Nothing {
			return UnknownKeyError{m}
		}
		f.Rank = 0
		added[normalKey(m.Key)] = f
	}
	maps.Copy(byKey(), added)
	for _, m := range mappings {
		mapped[normalKey(m.Key)] = m.Known
		mapMembers(normalKey(m.Key), normalKey(m.Known))
	}
	remembered.Clear()
	return nil
}

// mapMembers lets the members of an object under key mean what they do under known, if that
// is a wrapper such as "usage".
func mapMembers(key, known string) {
	if !wrappers[known] {
		return
	}
	wrappers[key] = true
	for name, f := range maps.Clone(byKey()) {
		if member, ok := strings.CutPrefix(name, known+"."); ok {
			byKey()[key+"."+member] = f
		}
	}
}

// MappedTo returns the known key that the user has mapped a key to, which may be Nothing. It
// returns "" for a key that is not mapped. As in Lookup, the key may be inside a wrapper.
func MappedTo(key string) string {
	if len(mapped) == 0 {
		return ""
	}
	for key = normalKey(key); mapped[key] == ""; {
		wrapper, inner, isDotted := strings.Cut(key, ".")
		if !isDotted || !wrappers[wrapper] {
			return ""
		}
		key = inner
	}
	return mapped[key]
}

// CommonKeys lists a known key for each fact that users most often name in their own way.
func CommonKeys() []string {
	return strings.Fields(`input_tokens output_tokens total_tokens cache_read_tokens cache_write_tokens reasoning_tokens
		cost model agent tool name duration_ms duration_s timestamp start_time end_time trace_id span_id parent_id run_id
		session_id user_id finish_reason error usage`)
}
