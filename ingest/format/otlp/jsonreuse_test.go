package otlp

import (
	"reflect"
	"testing"
)

// fill sets every field of v, and of the spare items beyond the length of each list.
func fill(v reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i))
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fill(v.Index(0))
		fill(v.Index(1))
		v.SetLen(1)
	case reflect.String:
		v.SetString("left over")
	default:
		v.SetUint('7') // a byte of raw JSON
	}
}

// expectEmpty fails if v, or any item within the capacity of one of its lists, has a value.
func expectEmpty(t *testing.T, path string, v reflect.Value) {
	t.Helper()
	switch {
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			expectEmpty(t, path+"."+v.Type().Field(i).Name, v.Field(i))
		}
	case v.Len() != 0:
		t.Errorf("%s was not cleared", path)
	case v.Kind() == reflect.Slice && v.Type() != reflect.TypeFor[raw]():
		for i := range v.Cap() {
			expectEmpty(t, path, v.Slice(0, v.Cap()).Index(i))
		}
	}
}

func TestClearingLeavesNoFieldSet(t *testing.T) {
	var request jsonRequest
	fill(reflect.ValueOf(&request).Elem())
	request.clear(&requestBuffer{failed: true})
	if cap(request.Spans) == 0 {
		t.Error("the memory was not kept")
	}
	expectEmpty(t, "request", reflect.ValueOf(request))
}
