package remote

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/internal/jsontree"
)

// zipkin is the endpoint of Zipkin's API v2.
type zipkin struct{ endpoint }

// zipkinLookback is how far back Zipkin itself searches unless it is told otherwise.
const zipkinLookback = 24 * time.Hour

// parseZipkin reads the address of Zipkin's search, or of a search or a trace in its UI.
func parseZipkin(address *url.URL, now time.Time) (*search, error) {
	path := strings.TrimSuffix(address.Path, "/")
	query := address.Query()
	z := &zipkin{newEndpoint(address, "", "endTs", "startTs", "lookback", "millis", "limit")}
	s := &search{backend: backend{name: "Zipkin", find: z.find, narrowest: time.Millisecond}, lookback: zipkinLookback}

	if trace := regexp.MustCompile(`^(.*/zipkin)/traces/([[:xdigit:]]{16,32})$`).FindStringSubmatch(path); trace != nil {
		z.path = trace[1] + "/api/v2"
		s.traceIDs = trace[2:]
		return s, nil
	}
	switch base, isAPI := strings.CutSuffix(path, "/api/v2/traces"); {
	case isAPI:
		z.path = base + "/api/v2"
	case strings.HasSuffix(path, "/zipkin"):
		z.path = path + "/api/v2"
	default:
		return nil, nil
	}
	return s, parseZipkinRange(s, query, now)
}

// parseZipkinRange reads a limit and a range of time. The API gives its lookback in
// milliseconds. The UI gives one such as 15m, or says "millis" or "range" and gives that.
func parseZipkinRange(s *search, query url.Values, now time.Time) error {
	limitErr := s.setLimit(query, "limit")
	start, startErr := wholeNumber(query, "startTs")
	end, endErr := wholeNumber(query, "endTs")
	s.end = now
	s.openEnded = end == 0
	if end != 0 {
		s.end = time.UnixMilli(end)
	}
	text := query.Get("lookback")
	if text == "millis" {
		text = query.Get("millis")
	}
	if _, err := strconv.ParseUint(text, 10, 64); err == nil {
		text += "ms"
	}
	if text == "range" {
		s.start = time.UnixMilli(start)
	} else if text != "" {
		lookback, _, err := parseLookback(text)
		if err != nil {
			return err
		}
		s.start = s.end.Add(-lookback)
	}
	return cmp.Or(limitErr, startErr, endErr)
}

func (z *zipkin) find(ctx context.Context, r *reading, wanted request) (found page, err error) {
	address := z.below("/trace/" + wanted.traceID).with()
	if wanted.traceID == "" {
		// Zipkin counts whole milliseconds, so the window is rounded outwards.
		end := wanted.to.UnixMilli() + 1
		address = z.below("/traces").with("limit", strconv.Itoa(wanted.limit),
			"endTs", strconv.FormatInt(end, 10), "lookback", strconv.FormatInt(end-wanted.from.UnixMilli(), 10))
	}
	parsed, err := r.getJSON(ctx, address, nil)
	if err != nil {
		return found, err
	}
	traces, err := parsed.Array()
	if err != nil {
		return found, notAPI(address)
	}
	if wanted.traceID != "" {
		traces = []*fastjson.Value{parsed}
	}
	for _, trace := range traces {
		it := newItem(jsontree.String(trace, "0", "traceId"), trace)
		for _, span := range trace.GetArray() {
			if start := span.GetInt64("timestamp"); start != 0 {
				it.noteStart(time.UnixMicro(start))
			}
		}
		found.items = append(found.items, it)
	}
	return found, nil
}
