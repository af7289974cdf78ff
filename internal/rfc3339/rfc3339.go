// Package rfc3339 reads times such as 2026-10-05T14:03:22.5+02:00. The times in a file tend to
// share their day, so the time package is asked only when the date or the zone changes.
// Asking it each time would add a tenth to the load of flat JSON lines.
package rfc3339

import (
	"time"

	"github.com/tracewalk/tracewalk/internal/digits"
)

// The years that can be read. Unix nanoseconds overflow soon after the last.
const (
	FirstYear = 1970
	LastYear  = 2260
)

const (
	dateLength  = len("2026-10-05")
	clockLength = len("T14:03:22")
	zoneLength  = len("+02:00")
)

// Parser remembers the latest day that it read. The zero value is ready for one goroutine.
type Parser struct {
	date, zone string
	midnight   int64 // in Unix nanoseconds
}

// Parse returns a time in Unix nanoseconds. It refuses a year that is out of range, a leap
// second and 24:00. It keeps no reference to text.
func (p *Parser) Parse(text string) (int64, bool) {
	if len(text) <= dateLength+clockLength {
		return 0, false
	}
	sinceMidnight, ok := parseClock(text[dateLength : dateLength+clockLength])
	if !ok {
		return 0, false
	}
	date := text[:dateLength]
	zone := text[dateLength+clockLength:]
	if len(zone) > 1 && zone[0] == '.' && digits.Is(zone[1]) {
		var nanos int
		nanos, zone = digits.Billionths(zone[1:])
		sinceMidnight += time.Duration(nanos)
	}
	if isSameDay := date == p.date && zone == p.zone; !isSameDay && !p.setDay(date, zone) {
		return 0, false
	}
	return p.midnight + int64(sinceMidnight), true
}

// parseClock reads the likes of "T14:03:22".
func parseClock(text string) (time.Duration, bool) {
	hour := twoDigits(text[1], text[2])
	minute := twoDigits(text[4], text[5])
	second := twoDigits(text[7], text[8])
	isClock := text[0] == 'T' && text[3] == ':' && text[6] == ':' && hour < 24 && minute < 60 && second < 60
	return time.Duration((hour*60+minute)*60+second) * time.Second, isClock
}

// twoDigits returns 100 if either byte is no digit.
func twoDigits(tens, ones byte) int {
	if !digits.Is(tens) || !digits.Is(ones) {
		return 100
	}
	return int(tens-'0')*10 + int(ones-'0')
}

// setDay makes a day the remembered one, if it is valid.
func (p *Parser) setDay(date, zone string) bool {
	isOffset := len(zone) == zoneLength && (zone[0] == '+' || zone[0] == '-')
	if zone != "Z" && !isOffset {
		return false // this spares a time with no zone the cost of the library's error
	}
	text := date + "T00:00:00" + zone
	midnight, err := time.ParseInLocation(time.RFC3339, text, time.UTC)
	if err != nil || midnight.Year() < FirstYear || midnight.Year() > LastYear {
		return false
	}
	p.date = text[:dateLength]
	p.zone = text[dateLength+clockLength:]
	p.midnight = midnight.UnixNano()
	return true
}
