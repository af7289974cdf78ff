package reader

import (
	"cmp"
	"time"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

func (s *Builder) assignTime(key *Key, value Value) bool {
	text := value.Text
	at, doubt, err := s.readTime(key, text, cmp.Or(s.Zone, time.UTC))
	if err != nil {
		s.batch.leaveOut(record.OnDate|record.OnDuration, "%s %s%s", key.Text, quoteIfNumeric(text), err)
		return false
	}
	// A relative time of 0 is known, but a record's 0 means unknown. So all such times are
	// moved by a nanosecond. An end of 0 stays, as it means that the span has not ended.
	if s.isFlat && isRelative(at, text) && (at > 0 || key.Meaning != field.End) {
		at++
	}
	switch key.Meaning {
	case field.Start:
		s.Start = at
		s.doubtIfAny(doubt)
	case field.End:
		s.End = at
		s.OpenEnd = at == 0
		s.doubtIfAny(doubt)
	case field.Timestamp:
		s.Timestamp = at
		s.timestampDoubt = doubt
	default:
		panicNoField(key.Meaning)
	}
	return true
}

// isRelative reports whether a time counts from the start of a run: it is small, and its
// text is too short to be a date with a time of day.
func isRelative(at int64, text string) bool {
	const year = 365 * 24 * time.Hour
	return at < int64(year) && len(text) < len("20261005T140322")
}

func (s *Builder) assignDuration(key *Key, value Value) bool {
	duration, doubt, ok := s.readDuration(key, value.Text)
	if ok {
		s.Duration = duration
		s.durationDoubt = doubt
	}
	return ok
}

// readDuration reads a length of time, and warns of a value that is none.
func (s *Builder) readDuration(key *Key, text string) (time.Duration, *record.Doubt, bool) {
	duration, doubt, ok := s.batch.Duration(key, text)
	if !ok {
		s.batch.leaveOut(record.OnDuration, "%s %sis not a length of time, so it was left out", key.Text, quoteIfNumeric(text))
	}
	return duration, doubt, ok
}

// AwaitEnd marks the span as running if it has begun but not ended. A format that records
// the end of every span calls it before Done.
func (s *Builder) AwaitEnd() {
	if s.Start != 0 && s.End == 0 && !s.Has(field.Duration) {
		s.Flags |= record.Running
	}
}

// deriveTimes fills in the start and the end from the timestamp and the duration.
func (s *Builder) deriveTimes() {
	if s.Timestamp != 0 && s.Start == 0 {
		s.doubtIfAny(s.timestampDoubt)
		// A line is usually logged when its step ends, unless it shows that the end is later.
		endsLater := s.End >= s.Timestamp || s.OpenEnd || s.Flags.Has(record.Running)
		if endsLater {
			s.Start = s.Timestamp
		} else if s.End == 0 {
			s.End = s.Timestamp
		}
	}
	if s.Has(field.Duration) && (s.Start == 0 || s.End == 0) {
		s.SetDuration(s.Duration)
		s.doubtIfAny(s.durationDoubt)
	}
	if s.End != 0 {
		s.Flags &^= record.Running
	}
}

// SetDuration sets the draft's end from its start, or else its start from its end. With
// neither, the draft has only a duration.
func (d *Draft) SetDuration(duration time.Duration) {
	switch {
	case d.Start != 0:
		d.End = d.Start + int64(duration)
	case d.End != 0:
		d.Start = max(d.End-int64(duration), 1)
	default:
		d.End = int64(duration)
		d.Flags |= record.DurationOnly
	}
}

// TimeOfPeriod returns when to date the usage that a vendor has summed from start to end. That is its
// start, except that a whole day in UTC is dated when that day has begun here too. So it has the
// vendor's date in local time, and the rates of that date.
func TimeOfPeriod(start, end int64) int64 {
	const day = int64(24 * time.Hour)
	if end-start != day || start%day != 0 {
		return start
	}
	year, month, date := time.Unix(0, start).UTC().Date()
	local := time.Date(year, month, date, 0, 0, 0, 0, time.Local)
	if local.Day() != date { // the clocks skip midnight
		local = local.Add(time.Hour)
	}
	return max(start, local.UnixNano())
}
