package scalar_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/ingest/scalar"
)

var plusTwo = time.FixedZone("", 2*3600)

func TestTime(t *testing.T) {
	want := time.Date(2026, 10, 25, 14, 3, 22, 0, time.UTC).UnixNano()
	for text, extra := range map[string]time.Duration{
		"2026-10-25T14:03:22Z":            0,
		"2026-10-25T14:03:22.5+00:00":     500 * time.Millisecond,
		"2026-10-25T09:03:22-05:00":       0,
		"2026-10-25T14:02:60Z":            -22 * time.Second,
		"2026-10-24T24:00:00-14:00":       -202 * time.Second,
		"2026-10-25 19:33:22 +0530":       0,
		"2026-10-25 16:03:22,012":         12 * time.Millisecond,
		"2026-10-25 14:03:22 UTC":         0,
		"2026-10-25 15:03:22 GMT+1":       0,
		"2026-10-25T14:03:22.1234567891z": 123456789,
		"2026-10-25T16:03":                -22 * time.Second,
		"2026/10/25 4:03:22 PM":           0,
		"25/10/2026 16:03:22":             0,
		"10/25/26 4:03:22 pm":             0,
		"Sun, 25 Oct 2026 14:03:22 GMT":   0,
		"October 25, 2026 16:03:22":       0,
		"1792937002":                      0,
		"1792937002.25":                   250 * time.Millisecond,
		"1792937002001":                   time.Millisecond,
		"1.792937002e9":                   0,
		"1792937002000001":                time.Microsecond,
		"1792937002000000001":             1,
	} {
		if got, err := scalar.Time(text, 0, plusTwo); got != want+int64(extra) || err != nil {
			t.Errorf("%s is off by %v: %v", text, time.Duration(got-want)-extra, err)
		}
	}
}

func TestWhatIsNoTimeIsRefused(t *testing.T) {
	for _, text := range []string{
		"", "soon", "-5", "2026-", "2026-13-01", "2026-02-30", "2100-02-29", "2026-02-30T00:00:00Z", "2026-10-25T25:00",
		"2026-10-25T14:03:22 CEST", "01/02/2026", "99999999999999999999", "2300-01-01T00:00:00Z",
	} {
		if got, err := scalar.Time(text, 0, plusTwo); err == nil {
			t.Errorf("%q reads as %d", text, got)
		}
	}
}

func TestAYearBefore1970IsUnknown(t *testing.T) {
	for _, text := range []string{"0001-01-01T00:00:00Z", "1969-12-31 23:00"} {
		if got, err := scalar.Time(text, 0, plusTwo); got != 0 || err != nil {
			t.Errorf("%q reads as %d: %v", text, got, err)
		}
	}
}

// layouts are spellings that must be read, whatever the time.
var layouts = []string{
	time.RFC3339, time.RFC3339Nano, time.RFC1123Z, time.DateTime, time.DateOnly,
	"2006-01-02T15:04:05.999999", "2006-01-02 15:04:05,000", "2006-01-02 15:04:05.999999999-07:00", "2006-01-02T15:04Z07:00",
	"2006-01-02T15:04:05-0700", "2006-01-02 15:04:05 -0700", "2006/1/2 3:04:05 PM", "2006.01.02 15:04", "2006-01-02_15:04:05",
	"2.1.2006 15:04:05", "January 2, 2006 3:04 pm", "Monday, 02-Jan-2006 15:04:05",
}

// expectLikeLibrary fails if text is a valid time in one of the layouts, and Time refuses
// it or reads another.
func expectLikeLibrary(t *testing.T, text string) (isValid bool) {
	t.Helper()
	for _, layout := range layouts {
		want, err := time.ParseInLocation(layout, text, plusTwo)
		// The library also takes text that it would never write, such as an offset of 24 hours.
		_, offset := want.Zone()
		if err != nil || want.Format(layout) != text || max(offset, -offset) >= 24*3600 {
			continue
		}
		if want.Year() < 1970 || want.Year() > 2260 {
			continue
		}
		isValid = true
		if got, err := scalar.Time(text, 0, plusTwo); got != want.UnixNano() || err != nil {
			t.Fatalf("%q reads as %v, want %v: %v", text, time.Unix(0, got), want, err)
		}
	}
	return isValid
}

func TestEveryValidTimeIsRead(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	first := time.Date(1971, 1, 1, 0, 0, 0, 0, time.UTC)
	for range 300 {
		zone := time.FixedZone("", (random.IntN(105)-48)*15*60)
		at := first.Add(time.Duration(random.Int64N(int64(280 * 365 * 24 * time.Hour)))).In(zone)
		for _, layout := range layouts {
			if text := at.Format(layout); !expectLikeLibrary(t, text) {
				t.Fatalf("%q was not checked", text)
			}
		}
	}
}

func FuzzTime(f *testing.F) {
	for _, layout := range layouts {
		f.Add(time.Date(2028, 2, 29, 0, 3, 22, 5e8, plusTwo).Format(layout))
	}
	f.Add("1790000000.25")
	f.Fuzz(func(t *testing.T, text string) {
		expectLikeLibrary(t, text)
		_, _ = scalar.Time(text, 0, time.UTC) // any other text must not panic
	})
}
