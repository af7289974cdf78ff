package list

import (
	"errors"
	"fmt"
	"hash/crc32"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/internal/bytestring"
)

// A list's first line has its name, its date, the version of its layout and a checksum of
// its blocks, divided by tabs. The checksum lets look-ups trust a list that was checked
// when it was built, without the cost of checking it again.

// layout must change whenever an older text would be misread.
const layout = "layout 2"

const notice = "# From genai-prices, copyright Pydantic Services Inc., under the MIT licence. Generated; do not edit."

// Build checks the blocks of a list, and returns its whole text.
func Build(name string, date time.Time, blocks string) (string, error) {
	var l List
	l.readProviders(blocks)
	if err := l.check(); err != nil {
		return "", err
	}
	first := strings.Join([]string{name, date.UTC().Format(time.RFC3339), layout, checksum(blocks)}, "\t")
	return first + "\n" + notice + "\n\n" + blocks, nil
}

// readHeading returns a list without providers, and the blocks that describe those.
func readHeading(text string) (l *List, blocks string, err error) {
	heading, blocks, _ := strings.Cut(text, "\n\n")
	first, _, _ := strings.Cut(heading, "\n")
	fields := strings.Split(first, "\t")
	if len(fields) != 4 || fields[2] != layout {
		return nil, "", errors.New("this version of tracewalk did not write it")
	}
	date, err := time.Parse(time.RFC3339, fields[1])
	if err != nil || fields[3] != checksum(blocks) {
		return nil, "", errors.New("it is damaged")
	}
	return &List{Name: fields[0], Date: date}, blocks, nil
}

func checksum(blocks string) string {
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(bytestring.Bytes(blocks)))
}
