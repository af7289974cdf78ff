package query_test

import (
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model/query"
)

func TestAWeekdayIsTheLatestSuchDay(t *testing.T) {
	zone := time.FixedZone("", -8*60*60)
	wednesday := time.Date(2026, time.October, 7, 23, 30, 0, 0, zone) // in UTC it is Thursday
	for _, c := range []struct {
		key, text string
		day       int
	}{{"since", "monday", 5}, {"since", "Mon", 5}, {"since", "wednesday", 7}, {"since", "thursday", 1}, {"since", "sunday", 4}, {"until", "tue", 7}} {
		got, err := query.BoundTime(c.key, c.text, wednesday)
		if want := time.Date(2026, time.October, c.day, 0, 0, 0, 0, zone); err != nil || !got.Equal(want) {
			t.Errorf("%s %s is %v (%v), want %v", c.key, c.text, got, err, want)
		}
	}
}
