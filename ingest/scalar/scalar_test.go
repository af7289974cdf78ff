package scalar_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

func TestCount(t *testing.T) {
	for text, want := range map[string]uint32{
		"0": 0, "1922": 1922, "1922.0": 1922, "412.000": 412, "412,0": 412, "1,922": 1922, "1.922": 1922, "1 922": 1922,
		"1'000'000": 1e6, "1.000.000": 1e6, "2,000": 2000, "1,922.00": 1922, "1.5e3": 1500, " 7 ": 7,
	} {
		if got, err := scalar.Count(text); got != want || err != nil {
			t.Errorf("%q reads as %d: %v", text, got, err)
		}
	}
	for _, text := range []string{"-1", "1.5", "0.125", "12,34", "1234,567", "1e10", "18446744073709551617", "many", ".", "Infinity"} {
		if got, err := scalar.Count(text); err == nil {
			t.Errorf("%q reads as %d", text, got)
		}
	}
}

func TestDuration(t *testing.T) {
	for _, c := range []struct {
		text       string
		unit, want time.Duration
	}{
		{"1.5s", time.Millisecond, 1500 * time.Millisecond},
		{"2 m ", 0, 2 * time.Minute},
		{"1.5", time.Millisecond, 1500 * time.Microsecond},
	} {
		if got, ok := scalar.Duration(c.text, c.unit); got != c.want || !ok {
			t.Errorf("%q in %v reads as %v, %v", c.text, c.unit, got, ok)
		}
	}
}

func TestTypeOf(t *testing.T) {
	for want, texts := range map[field.Type][]string{
		field.Number: {"0", "-12", "0.25", "1e-3", "2E+6"},
		field.Bool:   {"true", "False"},
		field.Text:   {"", "-", "1.", "12e", "2026-10-01", "3 apples", "gpt-4", "inf", "NaN"},
	} {
		for _, text := range texts {
			if got := scalar.TypeOf(text); got != want {
				t.Errorf("%q has type %v, want %v", text, got, want)
			}
		}
	}
}

func FuzzNumbers(f *testing.F) {
	for _, text := range []string{"1922", "1000000000", "1,922", "412.0", "1.5s", "1e9", "$0.02", "-1", "1790000000000000000"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		count, err := scalar.Count(text)
		if count > record.MaxTokens {
			t.Errorf("count %d", count)
		}
		if want, wantErr := strconv.ParseUint(text, 10, 64); wantErr == nil && want <= record.MaxTokens {
			if err != nil || uint64(count) != want {
				t.Errorf("count %d, want %d: %v", count, want, err)
			}
		}
		if duration, ok := scalar.Duration(text, 0); ok && duration < 0 {
			t.Errorf("duration %v", duration)
		}
		scalar.TypeOf(text)
	})
}
