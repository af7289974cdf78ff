package remote

import (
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

	terms      url.Values
	start, end time.Time
	limit      int  // 0 means every match
	open       bool // the range moves on with the clock
}

const defaultLookback = time.Hour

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

// parseJaegerPage returns nil for any other address.
func parseJaegerPage(address *url.URL, now time.Time) (*jaegerPage, error) {
	path, query := strings.TrimSuffix(address.Path, "/"), address.Query()
	page := &jaegerPage{api: url.URL{Scheme: address.Scheme, Host: address.Host, RawQuery: foreignTerms(query).Encode()}}
	base, isSearch := strings.CutSuffix(path, "/search")
	if at := strings.LastIndex(path, "/trace/"); isSearch {
		page.traceIDs = query["traceID"]
	} else if at >= 0 {
		base, page.traceIDs = path[:at], strings.Split(path[at+len("/trace/"):], "...") // two are a comparison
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
	return id == "" || len(id) > 32 || strings.Trim(id, "0123456789abcdefABCDEF") != ""
}

func (p *jaegerPage) parseSearch(query url.Values, now time.Time) error {
	p.terms = url.Values{}
	for _, key := range searchTerms {
		// The UI writes every field, and "all" for any operation.
		if value := query.Get(key); value != "" && (key != "operation" || value != "all") {
			p.terms[key] = query[key]
		}
	}
	var numbers [3]int64
	for i, key := range []string{"limit", "start", "end"} {
		if text := query.Get(key); text != "" {
			var err error
			if numbers[i], err = strconv.ParseInt(text, 10, 64); err != nil || numbers[i] < 0 {
				return fmt.Errorf("%s=%s is not a whole number; times are microseconds since 1970", key, text)
			}
		}
	}
	lookback, relative, err := parseLookback(query.Get("lookback"))
	if err != nil {
		return err
	}
	p.limit, p.end, p.open = int(numbers[0]), now, true
	if numbers[2] != 0 {
		// The UI fixes the end of "last hour" too, at the moment of the search.
		p.end = time.UnixMicro(numbers[2])
		p.open = relative && now.Sub(p.end) < lateness
	}
	if p.start = p.end.Add(-lookback); query.Get("start") != "" {
		p.start = time.UnixMicro(numbers[1])
	}
	if p.start.After(p.end) {
		return errors.New("the search starts after it ends")
	}
	return nil
}

func parseLookback(text string) (lookback time.Duration, relative bool, err error) {
	if text == "" || text == "custom" {
		return defaultLookback, false, nil
	}
	unit := map[byte]time.Duration{'d': 24 * time.Hour, 'w': 7 * 24 * time.Hour}[text[len(text)-1]]
	if count, err := strconv.ParseUint(text[:len(text)-1], 10, 12); unit != 0 && err == nil {
		return time.Duration(count) * unit, true, nil
	}
	if lookback, err = time.ParseDuration(text); err != nil || lookback <= 0 {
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
	address, query := p.api, p.api.Query()
	maps.Copy(query, p.terms)
	// Jaeger takes a start of 0 for none.
	query.Set("start", strconv.FormatInt(max(start.UnixMicro(), 1), 10))
	query.Set("end", strconv.FormatInt(end.UnixMicro(), 10))
	query.Set("limit", strconv.Itoa(limit))
	address.RawQuery = query.Encode()
	return &address
}
