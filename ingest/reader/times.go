package reader

import (
	"errors"
	"math"
	"math/bits"
	"slices"
	"strings"
	"time"
)

var (
	errNotTime       = errors.New("is not a time that tracewalk can read; write it as 2026-10-05T14:03:22Z")
	errAmbiguousDate = errors.New("could be day/month or month/day; write it as 2026-10-05T14:03:22Z")
)

// Calendar reads times. It remembers the last date, which the next time mostly shares.
type Calendar struct {
	date [len("2026-10-05")]byte
	days int64 // since 1970
}

// Time reads a moment as Unix nanoseconds: a date in ISO or another common spelling,
// in zone if it names none, or a count of units since 1970. With no unit, the size of
// the count decides. A year before 1970, as in Go's zero time, gives 0.
func (c *Calendar) Time(text string, unit time.Duration, zone *time.Location) (int64, error) {
	if len(text) >= len(c.date) && text[:len(c.date)] == string(c.date[:]) && c.date[0] != 0 {
		return atTimeOfDay(c.days, text[len(c.date):], zone)
	}
	whole, length := digits(text)
	switch {
	case length == 4 && len(text) >= 8 && (text[4] == '-' || text[4] == '/' || text[4] == '.' && strings.Count(text, ".") > 1):
		return c.isoTime(text, zone)
	case length == len(text) && length > 0:
		return epochTime(whole, length, "", unit)
	case length > 0 && text[length] == '.' && strings.Trim(text[length+1:], "0123456789") == "":
		return epochTime(whole, length, text[length+1:], unit)
	}
	if value, ok := Number(text); ok && value >= 0 && value < math.MaxInt64 {
		return epochTime(uint64(value), 0, "", unit)
	}
	return c.spelledTime(strings.TrimSpace(text), zone)
}

func epochTime(whole uint64, length int, fraction string, unit time.Duration) (int64, error) {
	switch {
	case unit != 0:
	case whole < 1e11:
		unit = time.Second
	case whole < 1e14:
		unit = time.Millisecond
	case whole < 1e17:
		unit = time.Microsecond
	default:
		unit = time.Nanosecond
	}
	overflow, at := bits.Mul64(whole, uint64(unit))
	if length > 19 || overflow != 0 || at >= math.MaxInt64-1e9 {
		return 0, errNotTime
	}
	nanos, _ := nanoseconds(fraction)
	return int64(at) + nanos*int64(unit)/1e9, nil
}

var places = [...]int64{1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 100, 10, 1}

// nanoseconds reads the digits after a second's decimal point.
func nanoseconds(fraction string) (nanos int64, length int) {
	for ; length < len(fraction) && fraction[length]-'0' <= 9; length++ {
		if length < len(places) {
			nanos += int64(fraction[length]-'0') * places[length]
		}
	}
	return nanos, length
}

// isoTime reads year, month, day and as much of the time of day as is given,
// whatever separates them. The year has four digits.
func (c *Calendar) isoTime(text string, zone *time.Location) (int64, error) {
	year, _ := digits(text[:4])
	month, rest := timePart(text[4:])
	day, rest := timePart(rest)
	if month < 1 || month > 12 || day < 1 || day > daysIn(int(year), month) || year > 2260 {
		return 0, errNotTime
	}
	if year < 1970 {
		return 0, nil
	}
	days := daysSince1970(int(year), month, day)
	if len(text)-len(rest) == len(c.date) {
		c.date, c.days = [len(c.date)]byte([]byte(text[:len(c.date)])), days
	}
	return atTimeOfDay(days, rest, zone)
}

// timePart reads one or two digits after any separator. With none, it reads nothing.
func timePart(text string) (value int, rest string) {
	switch {
	case len(text) < 2 || text[1]-'0' > 9:
		return 0, text
	case len(text) < 3 || text[2]-'0' > 9:
		return int(text[1] - '0'), text[2:]
	}
	return int(text[1]-'0')*10 + int(text[2]-'0'), text[3:]
}

// atTimeOfDay reads what follows a date.
func atTimeOfDay(days int64, text string, zone *time.Location) (int64, error) {
	var minute, second int
	hour, suffix := timePart(text)
	if len(suffix) < len(text) && suffix != "" && suffix[0] == ':' {
		if minute, suffix = timePart(suffix); suffix != "" && suffix[0] == ':' {
			second, suffix = timePart(suffix)
		}
	}
	var nanos int64
	if len(suffix) > 1 && (suffix[0] == '.' || suffix[0] == ',') {
		var length int
		nanos, length = nanoseconds(suffix[1:])
		suffix = suffix[1+length:]
	}
	if hour > 24 || minute > 59 || second > 60 {
		return 0, errNotTime
	}
	offset := 0
	if suffix != "Z" && suffix != "+00:00" {
		if hour, suffix = withMeridiem(hour, suffix); suffix == "" {
			return time.Date(1970, 1, 1+int(days), hour, minute, second, 0, zone).UnixNano() + nanos, nil
		}
		var ok bool
		if offset, ok = zoneOffset(suffix); !ok {
			return 0, errNotTime
		}
	}
	return (days*86400+int64(hour*3600+minute*60+second-offset))*1e9 + nanos, nil
}

// daysSince1970 takes a fifth of the time of time.Date. Its years begin in March,
// which puts the leap day last.
func daysSince1970(year, month, day int) int64 {
	y, m := uint32(year), uint32(month)
	if m < 3 {
		y, m = y-1, m+12
	}
	return int64(y*365+y/4-y/100+y/400+(153*(m-3)+2)/5) + int64(day) - 719469
}

func daysIn(year, month int) int {
	if month == 2 && year%4 == 0 {
		return 29
	}
	return [...]int{0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}[month]
}

// withMeridiem applies a leading AM or PM, and returns what is left in upper case.
func withMeridiem(hour int, suffix string) (int, string) {
	suffix = strings.ToUpper(strings.TrimSpace(suffix))
	if !strings.HasPrefix(suffix, "AM") && !strings.HasPrefix(suffix, "PM") {
		return hour, suffix
	}
	if hour %= 12; suffix[0] == 'P' {
		hour += 12
	}
	return hour, strings.TrimSpace(suffix[2:])
}

// zoneOffset reads Z, UTC, +02, +0200 or +02:00, as seconds.
func zoneOffset(text string) (int, bool) {
	for _, name := range []string{"Z", "UTC", "GMT"} {
		text = strings.TrimPrefix(text, name)
	}
	if text == "" {
		return 0, true
	}
	hours, length := digits(text[1:])
	minutes, _ := digits(strings.TrimPrefix(text[1+length:], ":"))
	if length == 4 {
		hours, minutes = hours/100, hours%100
	}
	offset := int(hours*3600 + minutes*60)
	if text[0] == '-' {
		offset = -offset
	}
	return offset, (text[0] == '+' || text[0] == '-') && length > 0 && hours < 24
}

var weekdays = []string{"mon", "tue", "wed", "thu", "fri", "sat", "sun"}

// spelledTime reads a date whose year comes last, as spreadsheets write it.
func (c *Calendar) spelledTime(text string, zone *time.Location) (int64, error) {
	tokens := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || r == ',' })
	if len(tokens) > 0 && len(tokens[0]) >= 3 && slices.Contains(weekdays, strings.ToLower(tokens[0][:3])) {
		tokens = tokens[1:]
	}
	var date []string
	dotted := len(tokens) > 0 && strings.Contains(tokens[0], ".")
	for len(date) < 3 && len(tokens) > 0 {
		date = append(date, strings.FieldsFunc(tokens[0], func(r rune) bool { return strings.ContainsRune("/.-", r) })...)
		tokens = tokens[1:]
	}
	if len(date) != 3 {
		return 0, errNotTime
	}
	day, month := date[0], date[1]
	first, _ := digits(day)
	second, _ := digits(month)
	switch named := monthNumber(day); {
	case named != "":
		day, month = month, named
	case monthNumber(month) != "":
		month = monthNumber(month)
	case second > 12:
		day, month = month, day
	case first <= 12 && first != second && !dotted:
		return 0, errAmbiguousDate
	}
	year := date[2]
	if len(year) == 2 {
		year = "20" + year
	}
	if _, length := digits(year); length != 4 || len(year) != 4 {
		return 0, errNotTime
	}
	return c.isoTime(strings.TrimSpace(year+"-"+month+"-"+day+" "+strings.Join(tokens, " ")), zone)
}

func monthNumber(name string) string {
	if len(name) < 3 {
		return ""
	}
	month, err := time.Parse("Jan", name[:3])
	if err != nil {
		return ""
	}
	return month.Format("1")
}
