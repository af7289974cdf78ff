package remote

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// jaegerPage is what an address of Jaeger's UI asks for: some traces, or a search.
type jaegerPage struct {
	api      url.URL // of the traces endpoint, with what every request repeats
	traceIDs []string

	terms      url.Values // nil unless it is a search
	start, end time.Time
	limit      int  // 0 means every match
	openEnded  bool // the range moves on with the clock
}

const (
	defaultLookback  = time.Hour
	maxTraceIDDigits = 32
)

var (
	searchTerms = []string{"service", "operation", "tags", "tag", "minDuration", "maxDuration"}
	pageTerms   = []string{"start", "end", "lookback", "limit", "traceID", "span", "cohort"}
)

// foreignTerms returns the part of a query that is not Jaeger's, such as a proxy's key.
func foreignTerms(query url.Values) url.Values {
	query = maps.Clone(query)
	maps.DeleteFunc(query, func(key string, _ []string) bool {
		return slices.Contains(searchTerms, key) || slices.Contains(pageTerms, key) || strings.HasPrefix(key, "ui")
	})
	return query
}

// parseJaegerPage reads an address of Jaeger's UI. It returns nil, and no error, for any other address.
func parseJaegerPage(address *url.URL, now time.Time) (*jaegerPage, error) {
	path := strings.TrimSuffix(address.Path, "/")
	query := address.Query()
	page := &jaegerPage{api: url.URL{Scheme: address.Scheme, Host: address.Host, RawQuery: foreignTerms(query).Encode()}}
	base, isSearch := strings.CutSuffix(path, "/search")
	if isSearch {
		page.traceIDs = query["traceID"]
	} else if at := strings.LastIndex(path, "/trace/"); at >= 0 {
		base = path[:at]
		page.traceIDs = strings.Split(path[at+len("/trace/"):], "...") // the UI compares two as A...B
	}
	page.api.Path = base + "/api/traces"
	switch {
	case strings.Contains(base+"/", "/api/"), slices.ContainsFunc(page.traceIDs, isNotTraceID):
		return nil, nil
	case len(page.traceIDs) > 0:
		return page, nil
	case !isSearch:
		return nil, nil
	case query.Get("service") != "":
		return page, page.parseSearch(query, now)
	case len(query) == 0:
		return nil, errors.New("the search names no service; choose one in Jaeger, press Find Traces and copy that address")
	}
	return nil, nil
}

func isNotTraceID(id string) bool {
	return id == "" || len(id) > maxTraceIDDigits || strings.Trim(id, "0123456789abcdefABCDEF") != ""
}

// parseSearch takes a search's terms, range of time and limit from its query.
func (p *jaegerPage) parseSearch(query url.Values, now time.Time) error {
	p.terms = url.Values{}
	for _, key := range searchTerms {
		// The UI writes every field, and "all" for any operation.
		value := query.Get(key)
		matchesAll := value == "" || key == "operation" && value == "all"
		if !matchesAll {
			p.terms[key] = query[key]
		}
	}
	limit, limitErr := wholeNumber(query, "limit")
	start, startErr := wholeNumber(query, "start")
	end, endErr := wholeNumber(query, "end")
	lookback, relative, lookbackErr := parseLookback(query.Get("lookback"))
	if err := cmp.Or(limitErr, startErr, endErr, lookbackErr); err != nil {
		return err
	}
	p.limit = int(limit)
	p.end = now
	p.openEnded = true
	if end != 0 {
		// The UI also writes an end for "last hour": the moment of the search.
		p.end = time.UnixMicro(end)
		p.openEnded = relative && now.Sub(p.end) < longLookback
	}
	p.start = p.end.Add(-lookback)
	if query.Get("start") != "" {
		p.start = time.UnixMicro(start)
	}
	if p.start.After(p.end) {
		return errors.New("the search starts after it ends")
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
		return 0, fmt.Errorf("%s=%s is not a whole number; times are microseconds since 1970", key, text)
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

func (p *jaegerPage) traceAddress(id string) *url.URL {
	address := p.api
	address.Path += "/" + id
	return &address
}

func (p *jaegerPage) searchAddress(start, end time.Time, limit int) *url.URL {
	address := p.api
	query := p.api.Query()
	maps.Copy(query, p.terms)
	// Jaeger takes a start of 0 for none.
	query.Set("start", strconv.FormatInt(max(start.UnixMicro(), 1), 10))
	query.Set("end", strconv.FormatInt(end.UnixMicro(), 10))
	query.Set("limit", strconv.Itoa(limit))
	address.RawQuery = query.Encode()
	return &address
}
