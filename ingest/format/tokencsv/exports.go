package tokencsv

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// export is a vendor's usage export. Its columns are named here as plainName spells them, and
// its times are in UTC.
type export struct {
	// marker is a column that no other file has.
	marker string
	// knownKeys says what the columns mean that the field table lacks or would misread.
	knownKeys map[string]string
	// sumsPeriods says that a row sums a period, and that an idle period has a row with no counts.
	sumsPeriods bool
	// adjust corrects a draft once it has been given its cells, which cell returns by their column.
	adjust func(s *reader.Builder, cell func(name string) string)
}

var exports = []*export{
	{ // The Anthropic Console
		marker: "usageinputtokensnocache",
		knownKeys: map[string]string{
			"usagedateutc":                 "date",
			"modelversion":                 "model",
			"workspace":                    "project",
			"usagetype":                    "service_tier",
			"usageinputtokensnocache":      "input_tokens",
			"usageinputtokenscacheread":    "cache_read_tokens",
			"usageinputtokenscachewrite5m": "cache_write_tokens",
			"usageinputtokenscachewrite1h": "cache_write_1h_tokens",
		},
		sumsPeriods: true,
		adjust: func(s *reader.Builder, cell func(string) string) {
			s.CacheBeside = true
			s.Usage.CacheWrite += s.Usage.CacheWriteHour
			s.SumsPeriod(cell("contextwindow"))
			if isHourly := strings.Contains(cell("usagedateutc"), ":"); !isHourly {
				s.Timestamp = reader.TimeOfPeriod(s.Timestamp, s.Timestamp+int64(24*time.Hour))
			}
		},
	},
	{ // Cursor
		marker: "inputwocachewrite",
		knownKeys: map[string]string{
			"inputwocachewrite": "input_tokens",
			"inputwcachewrite":  "cache_write_tokens",
			"cacheread":         "cache_read_tokens",
			"kind":              field.Nothing, // how the request was billed
		},
		adjust: func(s *reader.Builder, _ func(string) string) { s.CacheBeside = true },
	},
	{ // OpenAI
		marker: "nummodelrequests",
		knownKeys: map[string]string{
			"starttime":             "timestamp",
			"endtime":               field.Nothing, // that of the period, not of a call
			"projectid":             "project",
			"inputcachewritetokens": "cache_write_tokens",
		},
		sumsPeriods: true,
		adjust: func(s *reader.Builder, cell func(string) string) {
			end, _ := scalar.Time(cell("endtime"), time.Second, time.UTC) // without one, the start stands
			s.Timestamp = reader.TimeOfPeriod(s.Timestamp, end)
		},
	},
	{ // OpenRouter
		marker: "modelpermaslug",
	},
}

// exportWith returns the export that has columns with these names, or nil.
func exportWith(names []string) *export {
	for _, e := range exports {
		if slices.ContainsFunc(names, func(name string) bool { return plainName(name) == e.marker }) {
			return e
		}
	}
	return nil
}

// plainName returns the letters and digits of a column's name, in lower case.
func plainName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// knownKey returns the key that says what a column means. E may be nil.
func (e *export) knownKey(name string) string {
	if e == nil || field.MappedTo(name) != "" {
		return name
	}
	if known, ok := e.knownKeys[plainName(name)]; ok {
		return known
	}
	return name
}

// giveExportCells is giveCells for a row of an export.
func (l *layout) giveExportCells(b *reader.Batch, s *reader.Builder, cells []string) otherCells {
	s.Zone = time.UTC
	others := l.giveCells(b, s, cells, true)
	if l.export.adjust != nil {
		l.export.adjust(s, func(name string) string {
			if i, ok := l.columnByName[name]; ok && i < len(cells) {
				return cells[i]
			}
			return ""
		})
	}
	if l.export.sumsPeriods && s.Measures[field.Requests] == 0 {
		s.Doubt(record.SumOfRequests)
	}
	return others
}
