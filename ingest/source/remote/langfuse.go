package remote

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/record"
)

// langfuse is the public API of Langfuse, with the filters of a search for observations.
type langfuse struct {
	endpoint
	// found has the ids of the traces and sessions that the search has given.
	found map[record.Key]bool
}

const (
	// langfuseFields are what tracewalk reads of an observation. Unless it is asked, API v2
	// gives no counts.
	langfuseFields = "core,basic,time,usage,model,io,metadata"
	// langfuseSmallPage is the most that its other lists give at once.
	langfuseSmallPage = "100"
)

// parseLangfuse reads an address of Langfuse's lists of observations or traces, or of a
// trace, a session or a list in its UI.
func parseLangfuse(address *url.URL, now time.Time) (*search, error) {
	query := address.Query()
	l := &langfuse{found: map[record.Key]bool{}}
	s := &search{
		backend:   backend{name: "Langfuse", find: l.findObservations, hasCursor: true},
		scores:    backend{name: "Langfuse", find: l.findScores, hasCursor: true},
		openEnded: true,
	}
	const apiPath = `^(.*/api/public)/(?:(?:v2/)?observations|(traces)(?:/([^/]+))?)/?$`
	if parts := regexp.MustCompile(apiPath).FindStringSubmatch(address.Path); parts != nil {
		l.endpoint = newEndpoint(address, parts[1], "fields", "limit", "page", "cursor", "traceId",
			"fromStartTime", "toStartTime", "fromTimestamp", "toTimestamp", "orderBy")
		if id := cmp.Or(parts[3], query.Get("traceId")); id != "" {
			s.traceIDs = []string{id}
		}
		if parts[2] == "" {
			return s, s.setRange(query, "fromStartTime", "toStartTime")
		}
		// The list of traces has no counts, so their observations are read instead.
		return s, cmp.Or(refuseFilters(query, "name", "tags", "release", "filter"), s.setRange(query, "fromTimestamp", "toTimestamp"))
	}

	const webPage = `^(.*)/project/[^/]+/(traces|observations|sessions)(?:/([^/]+))?/?$`
	parts := regexp.MustCompile(webPage).FindStringSubmatch(address.Path)
	if parts == nil {
		return nil, nil
	}
	l.endpoint = endpoint{server: address, path: parts[1] + "/api/public", terms: url.Values{}}
	list := parts[2]
	id := cmp.Or(parts[3], query.Get("traceId"), query.Get("peek"))
	switch {
	case id != "" && list == "sessions":
		l.terms.Set("sessionId", id)
	case id != "":
		s.traceIDs = []string{id}
	default:
		return s, parseLangfuseList(s, query, now)
	}
	return s, nil
}

// parseLangfuseList reads the range of a list in the UI: one such as 7d, or two times in milliseconds.
func parseLangfuseList(s *search, query url.Values, now time.Time) error {
	if err := refuseFilters(query, "filter", "search"); err != nil {
		return err
	}
	if from, to, isFixed := strings.Cut(query.Get("dateRange"), "-"); isFixed {
		return s.setRange(url.Values{"from": {from}, "to": {to}}, "from", "to")
	}
	lookback, isGiven, err := parseLookback(query.Get("dateRange"))
	if isGiven {
		s.start = now.Add(-lookback)
	}
	return err
}

func (l *langfuse) findObservations(ctx context.Context, r *reading, wanted request) (page, error) {
	terms := []string{"traceId", wanted.traceID, "fromStartTime", isoTime(wanted.from), "toStartTime", isoTime(wanted.to)}
	newer := func() (page, error) {
		more := []string{"fields", langfuseFields, "limit", strconv.Itoa(wanted.limit), "cursor", wanted.cursor}
		return listLangfuse(ctx, r, l.below("/v2/observations").with(append(more, terms...)...), l.noteFound)
	}
	older := func() (page, error) {
		if wanted.traceID != "" {
			// Only the trace itself has its session and user.
			trace, err := r.getJSON(ctx, l.below("/traces/"+wanted.traceID).with(), nil)
			if err != nil {
				return page{}, err
			}
			return page{items: []item{newItem(wanted.traceID, trace)}}, nil
		}
		if l.terms.Has("sessionId") {
			return page{}, errors.New("this Langfuse cannot list a session's observations; open its traces instead")
		}
		more := []string{"limit", langfuseSmallPage, "page", wanted.cursor}
		return listLangfuse(ctx, r, l.below("/observations").with(append(more, terms...)...), l.noteFound)
	}
	return withFallback(r, "v2 observations", newer, older)
}

func (l *langfuse) findScores(ctx context.Context, r *reading, wanted request) (page, error) {
	api := endpoint{server: l.server, path: l.path} // the filters are those of observations
	list := func(path string, more ...string) func() (page, error) {
		terms := append([]string{"traceId", wanted.traceID, "fromTimestamp", isoTime(wanted.from), "limit", langfuseSmallPage}, more...)
		isWanted := func(score *fastjson.Value) bool { return wanted.traceID != "" || l.ratesFound(score) }
		return func() (page, error) { return listLangfuse(ctx, r, api.below(path).with(terms...), isWanted) }
	}
	return withFallback(r, "v3 scores",
		list("/v3/scores", "fields", "subject,details", "cursor", wanted.cursor),
		list("/v2/scores", "page", wanted.cursor))
}

// noteFound remembers the trace and the session of an observation. Every observation is kept.
func (l *langfuse) noteFound(observation *fastjson.Value) (keep bool) {
	for _, key := range [...]string{"traceId", "sessionId"} {
		if id := jsontree.String(observation, key); id != "" {
			l.found[record.KeyOf(id)] = true
		}
	}
	return true
}

// ratesFound reports whether a score is of a trace or session that the search has given. The
// server lists the scores of all others too, which would each raise a doubt.
func (l *langfuse) ratesFound(score *fastjson.Value) bool {
	id := cmp.Or(
		jsontree.String(score, "traceId"), jsontree.String(score, "sessionId"),
		jsontree.String(score, "subject", "traceId"), jsontree.String(score, "subject", "id"),
	)
	return l.found[record.KeyOf(id)]
}

// listLangfuse reads the items to keep in one page of a list. Newer lists have a cursor, and older ones numbered pages.
func listLangfuse(ctx context.Context, r *reading, address *url.URL, keep func(*fastjson.Value) bool) (found page, err error) {
	parsed, err := r.getData(ctx, address)
	if err != nil {
		return found, err
	}
	for _, v := range parsed.GetArray("data") {
		if !keep(v) {
			continue
		}
		id := jsontree.String(v, "traceId") + jsontree.String(v, "id")
		if v.Exists("dataType") {
			id += jsontree.String(v, "updatedAt") // a score may change without growing
		}
		found.items = append(found.items, newItem(id, v))
	}
	found.next = nextLangfusePage(parsed.Get("meta"))
	return found, nil
}

func nextLangfusePage(meta *fastjson.Value) string {
	if number := meta.GetInt("page"); number < meta.GetInt("totalPages") {
		return strconv.Itoa(number + 1)
	}
	return jsontree.String(meta, "cursor")
}
