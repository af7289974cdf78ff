package scalar

import (
	"slices"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/internal/digits"
	"github.com/tracewalk/tracewalk/internal/rfc3339"
)

// This file splits into fields the many spellings of a time that are not RFC 3339. The
// fields may be padded or not, and have any separators, so no list of layouts covers them.

// yearFirstTime reads a year of four digits, a month, a day and as much of the time of
// day as is given, such as "2026/10/5 4:03 PM".
func yearFirstTime(text string, zone *time.Location) (int64, error) {
	const yearLength = len("2026")
	year, _ := digits.Prefix(text[:yearLength])
	month, rest := cutField(text[yearLength:])
	day, rest := cutField(rest)
	if year > rfc3339.LastYear || !isDate(int(year), month, day) {
		return 0, errNotTime
	}
	if year < rfc3339.FirstYear {
		return 0, nil
	}
	clock, rest := cutClock(rest)
	// 24:00 is the end of a day, and second 60 is a leap second.
	if clock.hour > 24 || clock.minute > 59 || clock.second > 60 {
		return 0, errNotTime
	}
	zoneName := clock.applyMeridiem(rest)
	var offset time.Duration
	if zoneName != "" {
		var ok bool
		offset, ok = zoneOffset(zoneName)
		if !ok {
			return 0, errNotTime
		}
		zone = time.UTC
	}
	at := time.Date(int(year), time.Month(month), day, clock.hour, clock.minute, clock.second, clock.nanosecond, zone)
	return at.UnixNano() - int64(offset), nil
}

// isDate reports whether the calendar has such a day.
func isDate(year, month, day int) bool {
	if month < 1 || month > 12 || day < 1 {
		return false
	}
	const daysInEveryMonth = 28
	return day <= daysInEveryMonth || time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Day() == day
}

// cutField reads one separator of any kind, and one or two digits after it. If there is
// no digit, it returns zero and all of the text.
func cutField(text string) (value int, rest string) {
	if len(text) < 2 || !digits.Is(text[1]) {
		return 0, text
	}
	value = int(text[1] - '0')
	if len(text) < 3 || !digits.Is(text[2]) {
		return value, text[2:]
	}
	return value*10 + int(text[2]-'0'), text[3:]
}

// clock is a time of day.
type clock struct{ hour, minute, second, nanosecond int }

// cutClock reads the time of day that follows a date. What is not given is zero.
func cutClock(text string) (c clock, rest string) {
	c.hour, rest = cutField(text)
	if hasHour := len(rest) < len(text); hasHour && strings.HasPrefix(rest, ":") {
		c.minute, rest = cutField(rest)
		if strings.HasPrefix(rest, ":") {
			c.second, rest = cutField(rest)
		}
	}
	if len(rest) > 1 && (rest[0] == '.' || rest[0] == ',') {
		c.nanosecond, rest = digits.Billionths(rest[1:])
	}
	return c, rest
}

// applyMeridiem applies the AM or PM that text may begin with. It returns what follows,
// in upper case.
func (c *clock) applyMeridiem(text string) string {
	if text == "" {
		return ""
	}
	text = strings.ToUpper(strings.TrimSpace(text))
	switch {
	case strings.HasPrefix(text, "AM"):
		c.hour %= 12
	case strings.HasPrefix(text, "PM"):
		c.hour = c.hour%12 + 12
	default:
		return text
	}
	return strings.TrimSpace(text[len("AM"):])
}

// zoneOffset reads Z, UTC, GMT, +02, +0200 or +02:00, or one of the names with an offset.
func zoneOffset(text string) (time.Duration, bool) {
	for _, name := range [...]string{"Z", "UTC", "GMT"} {
		text = strings.TrimPrefix(text, name)
	}
	if text == "" {
		return 0, true
	}
	hours, length := digits.Prefix(text[1:])
	minutes, _ := digits.Prefix(strings.TrimPrefix(text[1+length:], ":"))
	if length == len("0200") {
		minutes = hours % 100
		hours /= 100
	}
	if length == 0 || hours >= 24 {
		return 0, false
	}
	offset := time.Duration(hours)*time.Hour + time.Duration(minutes)*time.Minute
	if text[0] == '-' {
		return -offset, true
	}
	return offset, text[0] == '+'
}

// yearLastTime reads a date whose year comes last, as spreadsheets and mail headers write
// it, such as "10/25/26 4:03 pm" or "Sun, 25 Oct 2026 14:03:22 GMT".
func yearLastTime(text string, zone *time.Location) (int64, error) {
	words := strings.FieldsFunc(strings.TrimSpace(text), func(r rune) bool { return r == ' ' || r == ',' })
	if len(words) > 0 && isWeekday(words[0]) {
		words = words[1:]
	}
	isDotted := len(words) > 0 && strings.Contains(words[0], ".")
	var date []string
	for len(date) < 3 && len(words) > 0 {
		parts := strings.FieldsFunc(words[0], func(r rune) bool { return strings.ContainsRune("/.-", r) })
		date = append(date, parts...)
		words = words[1:]
	}
	if len(date) != 3 {
		return 0, errNotTime
	}
	day, month, err := dayAndMonth(date[0], date[1], isDotted)
	if err != nil {
		return 0, err
	}
	year := date[2]
	if len(year) == len("26") {
		year = "20" + year
	}
	if len(year) != len("2026") || !isDigits(year) {
		return 0, errNotTime
	}
	timeOfDay := strings.Join(words, " ")
	return yearFirstTime(strings.TrimSpace(year+"-"+month+"-"+day+" "+timeOfDay), zone)
}

// dayAndMonth tells which of a date's first two fields is which, and returns both as
// numbers. Countries that write a date with dots all put the day first.
func dayAndMonth(first, second string, isDotted bool) (day, month string, err error) {
	if month := monthNumber(first); month != "" {
		return second, month, nil
	}
	if month := monthNumber(second); month != "" {
		return first, month, nil
	}
	firstValue, _ := digits.Prefix(first)
	secondValue, _ := digits.Prefix(second)
	switch {
	case secondValue > 12:
		return second, first, nil
	case firstValue > 12, firstValue == secondValue, isDotted:
		return first, second, nil
	}
	return "", "", errAmbiguousDate
}

// abbreviated is the length of the short name of a month or a weekday.
const abbreviated = 3

var weekdays = []string{"mon", "tue", "wed", "thu", "fri", "sat", "sun"}

func isWeekday(word string) bool {
	return len(word) >= abbreviated && slices.Contains(weekdays, strings.ToLower(word[:abbreviated]))
}

// monthNumber returns the number of the month that word names in English, or "".
func monthNumber(word string) string {
	if len(word) < abbreviated {
		return ""
	}
	month, err := time.Parse("Jan", word[:abbreviated])
	if err != nil {
		return ""
	}
	return month.Format("1")
}
