package record

import (
	"reflect"
	"slices"

	"github.com/tracewalk/tracewalk/internal/bitset"
	"github.com/tracewalk/tracewalk/internal/intern"
	"github.com/tracewalk/tracewalk/model/field"
)

// Held gathers the symbols, ids and blocks that are still in use, so that the rest can be let go.
type Held struct {
	// Blocks has the file of each block that an Origin names.
	Blocks map[uint32]uint32

	table    *Symbols
	limit    Symbol // the first that the table did not have when it was last asked
	symbols  bitset.Set
	ids      []ID
	visited  map[pointer]bool
	excluded []reflect.Type
}

type pointer struct {
	to      reflect.Type
	address uintptr
}

// NewHeld returns an empty set, for values whose symbols are from a table.
func NewHeld(table *Symbols) *Held {
	return &Held{Blocks: map[uint32]uint32{}, table: table, visited: map[pointer]bool{}}
}

// AddSymbol holds a symbol. It passes over a number that stands for no text.
func (h *Held) AddSymbol(s Symbol) {
	if s >= h.limit {
		h.limit = Symbol(h.table.count())
		words := int(h.limit)/bitset.WordBits + 1
		h.symbols = append(h.symbols, make(bitset.Set, words-len(h.symbols))...)
	}
	if s < h.limit {
		h.symbols.Add(int(s))
	}
}

// AddID holds the text of an id.
func (h *Held) AddID(id ID) {
	if id != 0 {
		h.ids = append(h.ids, id)
	}
}

// AddMeasure holds the amount of a measure, if that is a word.
func (h *Held) AddMeasure(measure field.Measure, amount Amount) {
	if measure.Row().Quantity == field.Word {
		h.AddSymbol(amount.Word())
	}
}

// Exclude keeps AddAll from following any pointer of the same type as p.
func (h *Held) Exclude(p any) { h.excluded = append(h.excluded, reflect.TypeOf(p)) }

// AddAll holds every Symbol, ID and Origin that can be reached from value, which no other
// goroutine may be changing. It searches by reflection, so that a reducer or a counting rule
// can keep whatever state it likes, and cannot lose a name by failing to list it.
func (h *Held) AddAll(value any) { h.search(reflect.ValueOf(value)) }

func (h *Held) search(v reflect.Value) {
	if !v.IsValid() || h.addIfKnown(v) {
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		if !slices.Contains(h.excluded, v.Type()) && h.visit(v) {
			h.search(v.Elem())
		}
	case reflect.Interface:
		h.search(v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			h.search(v.Field(i))
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			h.search(v.Index(i))
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			h.search(key)
			h.search(value)
		}
	default:
	}
}

// addIfKnown reports whether a value is of a type that needs no further search.
func (h *Held) addIfKnown(v reflect.Value) bool {
	switch v.Type() {
	case reflect.TypeFor[Symbol]():
		h.AddSymbol(Symbol(v.Uint()))
	case reflect.TypeFor[ID]():
		h.AddID(ID(v.Uint()))
	case reflect.TypeFor[Origin]():
		h.Blocks[uint32(v.FieldByName("Block").Uint())] = uint32(v.FieldByName("File").Uint())
	case reflect.TypeFor[Measures]():
		for measure := range field.MeasureCount {
			h.AddMeasure(measure, Amount(v.Index(int(measure)).Uint()))
		}
	case reflect.TypeFor[*Symbols](), reflect.TypeFor[[]byte]():
	default:
		return false
	}
	return true
}

// visit reports whether a pointer has not been met before.
func (h *Held) visit(p reflect.Value) bool {
	key := pointer{p.Type(), p.Pointer()}
	isNew := !h.visited[key]
	h.visited[key] = true
	return isNew
}

// Symbols returns a new table with only the texts that are held. Their symbols stay the same,
// and the other numbers will stand for new texts.
func (h *Held) Symbols() *Symbols {
	old := h.table
	t := newSymbols()
	t.texts = intern.NewWith(t.hash, uint32(h.limit), func(yield func(uint32, string) bool) {
		for s := Symbol(1); s < h.limit; s++ {
			if !h.symbols.Has(int(s)) {
				continue
			}
			t.setKey(s, old.Key(s))
			if start, isTitle := old.TitleStart(s); isTitle {
				t.MarkTitle(s, start)
			}
			if !yield(uint32(s), t.copyText(old.Text(s))) {
				return
			}
		}
	})
	old.IndexIDs()
	log := new(IDLog)
	for _, id := range h.ids {
		if text, found := old.idTexts.Find(uint64(id)); found {
			log.ID(text)
		}
	}
	t.Keep(log)
	return t
}
