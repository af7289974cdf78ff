package remote

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/ingest/scalar"
)

// This file has what the backends share in reading an address.

const (
	defaultLookback  = time.Hour
	maxTraceIDDigits = 32
)

func isTraceID(id string) bool {
	return id != "" && len(id) <= maxTraceIDDigits && strings.Trim(id, "0123456789abcdefABCDEF") == ""
}

// endpoint is the address of an API, with the terms that every request to it repeats.
type endpoint struct {
	server *url.URL // only its scheme and host are used
	path   string
	terms  url.Values
}

// newEndpoint returns an endpoint on the server of an address. It repeats the address's
// query, such as a filter or a proxy's key, apart from the keys that tracewalk sets itself.
func newEndpoint(address *url.URL, path string, ownKeys ...string) endpoint {
	terms := address.Query()
	for _, key := range ownKeys {
		terms.Del(key)
	}
	return endpoint{address, path, terms}
}

// below returns the endpoint with more at the end of its path.
func (e endpoint) below(path string) endpoint {
	e.path += path
	return e
}

// plus returns the endpoint with further terms.
func (e endpoint) plus(terms url.Values) endpoint {
	all := url.Values{}
	maps.Copy(all, e.terms)
	maps.Copy(all, terms)
	e.terms = all
	return e
}

// with returns the address of one request. Of the pairs of a key and a value, it leaves out
// those whose value is empty.
func (e endpoint) with(pairs ...string) *url.URL {
	query := url.Values{}
	maps.Copy(query, e.terms)
	for i := 0; i < len(pairs); i += 2 {
		if value := pairs[i+1]; value != "" {
			query.Set(pairs[i], value)
		}
	}
	return &url.URL{Scheme: e.server.Scheme, Host: e.server.Host, Path: e.path, RawQuery: query.Encode()}
}

// isoTime spells a time for a query. The zero time is "".
func isoTime(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.UTC().Format(time.RFC3339Nano)
}

// setRange takes the range of a search from two keys of a query, either of which may be absent.
func (s *search) setRange(query url.Values, startKey, endKey string) error {
	var startErr, endErr error
	s.start, startErr = parseTime(startKey, query.Get(startKey))
	s.end, endErr = parseTime(endKey, query.Get(endKey))
	s.openEnded = s.end.IsZero()
	return cmp.Or(startErr, endErr)
}

// parseTime reads the value of a key, which its error names. It returns the zero time for "".
func parseTime(key, text string) (time.Time, error) {
	// An offset's plus sign is often left unescaped, and then arrives as a space.
	if strings.Contains(text, "T") {
		text = strings.ReplaceAll(text, " ", "+")
	}
	if text == "" {
		return time.Time{}, nil
	}
	nanos, err := scalar.Time(text, 0, time.UTC)
	if err != nil {
		return time.Time{}, fmt.Errorf("%s=%s %w", key, text, err)
	}
	return time.Unix(0, nanos), nil
}

// setLimit takes the user's limit on traces from a key of a query.
func (s *search) setLimit(query url.Values, key string) error {
	limit, err := wholeNumber(query, key)
	s.limit = int(limit)
	return err
}

// refuseFilters fails if the address of a web page has a filter that its API is not known
// to take. Leaving it out would give totals for other traces than the page shows.
func refuseFilters(query url.Values, keys ...string) error {
	for _, key := range keys {
		if query.Get(key) != "" {
			return fmt.Errorf("tracewalk cannot apply the page's %s; take %s= out of the address, and use --where", key, key)
		}
	}
	return nil
}

// wholeNumber returns the value of a key of a query, or 0 if it has none.
func wholeNumber(query url.Values, key string) (int64, error) {
	text := query.Get(key)
	if text == "" {
		return 0, nil
	}
	number, err := strconv.ParseInt(text, 10, 64)
	if err != nil || number < 0 {
		return 0, fmt.Errorf("%s=%s is not a whole number", key, text)
	}
	return number, nil
}

// longUnits are the units of a lookback that time.ParseDuration lacks.
var longUnits = map[byte]time.Duration{'d': 24 * time.Hour, 'w': 7 * 24 * time.Hour}

// parseLookback reads a length of time such as 2d. relative says that the user chose one,
// rather than fixed times.
func parseLookback(text string) (lookback time.Duration, relative bool, err error) {
	if text == "" || text == "custom" {
		return defaultLookback, false, nil
	}
	const countBits = 12 // few enough weeks to fit a Duration
	unit := longUnits[text[len(text)-1]]
	if count, err := strconv.ParseUint(text[:len(text)-1], 10, countBits); unit != 0 && err == nil {
		return time.Duration(count) * unit, true, nil
	}
	lookback, err = time.ParseDuration(text)
	if err != nil || lookback <= 0 {
		return 0, false, fmt.Errorf("lookback=%s is not a length of time such as 15m, 6h or 2d", text)
	}
	return lookback, true, nil
}
