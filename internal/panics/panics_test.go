package panics

import (
	"strings"
	"testing"
)

func TestCatch(t *testing.T) {
	if err := Catch(func() {}); err != nil {
		t.Errorf("work that returns gave %v", err)
	}
	err := Catch(func() { panic("out of range") })
	if err == nil || !strings.HasPrefix(err.Error(), "internal error: out of range\n") {
		t.Fatalf("work that panics gave %v", err)
	}
	if !strings.Contains(err.Error(), "panics_test.go") {
		t.Errorf("the error does not say where the panic was: %v", err)
	}
}
