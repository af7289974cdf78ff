package record

import (
	"reflect"

	"github.com/tracewalk/tracewalk/model/field"
)

// MapSymbols replaces each symbol of the record that is not zero, as when it moves to another table.
func (r *Record) MapSymbols(replace func(Symbol) Symbol) {
	fields := reflect.ValueOf(r).Elem()
	for _, f := range reflect.VisibleFields(fields.Type()) {
		if s, ok := reflect.TypeAssert[*Symbol](fields.FieldByIndex(f.Index).Addr()); ok && *s != 0 {
			*s = replace(*s)
		}
	}
	for measure, amount := range r.Measures.All() {
		if measure.Row().Quantity == field.Word {
			r.Measures[measure] = Amount(replace(amount.Word()))
		}
	}
}
