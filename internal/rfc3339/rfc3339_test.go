package rfc3339

import (
	"math/rand/v2"
	"testing"
	"time"
)

func TestAgreesWithTheTimePackage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	zones := []*time.Location{time.UTC, time.FixedZone("", 2*3600), time.FixedZone("", -(9*3600 + 1800))}
	var parser Parser
	at := time.Date(2026, 12, 30, 0, 0, 0, 0, time.UTC)
	for range 5000 {
		at = at.Add(time.Duration(random.Int64N(int64(time.Hour)))).Truncate(time.Duration(1) << random.IntN(40))
		text := at.In(zones[random.IntN(10)%len(zones)]).Format(time.RFC3339Nano)
		if got, ok := parser.Parse(text); !ok || got != at.UnixNano() {
			t.Fatalf("Parse(%q) = %d, %v; want %d", text, got, ok, at.UnixNano())
		}
	}
}

func TestRefusesOtherText(t *testing.T) {
	for _, text := range []string{
		"2026-10-05T14:03:22", "2026-10-05T14:03:22.5", "2026-10-05 14:03:22Z", "2026-10-05T24:00:00Z", "2026-10-05T14:60:00Z",
		"2026-10-05T23:59:60Z", "2026-10-05T1x:03:22Z", "2026-10-05T14.03.22Z", "2026-10-05T14:03:22.Z", "2026-02-30T14:03:22Z",
		"1969-12-31T14:03:22Z", "2261-01-01T14:03:22Z", "2026-10-05T14:03:22,1234Z", "2026-10-05T14:03:22+25:00",
	} {
		var parser Parser
		parser.Parse("2026-10-05T00:00:00Z")
		if got, ok := parser.Parse(text); ok {
			t.Errorf("Parse(%q) = %d; want a refusal", text, got)
		}
	}
}
