package reader_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/record"
)

func FuzzTimesAndNumbers(f *testing.F) {
	for _, text := range []string{
		"2026-10-05T14:03:22.5+02:00", "2026/10/05 2:03 PM UTC", "Mon, 5 Oct 2026 14:03:22 GMT", "13.10.26 14:03", "1790000000.25",
		"1,922", "412.0", "1.5s", "1e9", "$0.02", "-1", "1790000000000000000",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var calendar reader.Calendar
		at, err := calendar.Time(text, 0, time.UTC)
		if again, _ := calendar.Time(text, 0, time.UTC); again != at {
			t.Errorf("%q reads as %d, and then as %d", text, at, again)
		}
		if err == nil && at < 0 {
			t.Errorf("time %d", at)
		}
		if want, bad := time.Parse(time.RFC3339Nano, text); bad == nil && err == nil && want.Year() > 1970 && at != want.UnixNano() {
			t.Errorf("time %v, want %v", time.Unix(0, at), want)
		}
		count, err := reader.Count(text)
		if want, bad := strconv.ParseUint(text, 10, 64); count > record.MaxTokens || bad == nil && err == nil && uint64(count) != want {
			t.Errorf("count %d", count)
		}
		if duration, ok := reader.Duration(text, 0); ok && duration < 0 {
			t.Errorf("duration %v", duration)
		}
		reader.TypeOf(text)
		reader.FinishOf(text)
	})
}
