package record

import (
	"strconv"
	"strings"
)

// Lines returns the doubts as a copy holds them: a line each, with its count first. The places
// are left out.
func (d Doubts) Lines() string {
	lines := make([]string, len(d))
	for i, raised := range d {
		lines[i] = strconv.Itoa(raised.Count) + " " + raised.String()
	}
	return strings.Join(lines, "\n")
}

// ParseRaisedDoubts reads what Lines wrote. A count that cannot be read is 1.
func ParseRaisedDoubts(lines string) Doubts {
	var doubts Doubts
	for line := range strings.SplitSeq(lines, "\n") {
		number, rest, _ := strings.Cut(line, " ")
		count, _ := strconv.ParseUint(number, 10, 31)
		for doubt := range ParseDoubts(rest) {
			doubts.Add(RaisedDoubt{Doubt: doubt, Count: max(int(count), 1)})
		}
	}
	return doubts
}
