package remote

import (
	"net/url"
	"strings"
	"testing"
	"time"
)

// FuzzAddress only parses: it sends nothing.
func FuzzAddress(f *testing.F) {
	f.Add("/jaeger/trace/4bf92f3577b34da6?uiFind=x")
	f.Add("/trace/4bf92f...77b34d?cohort=4bf92f")
	f.Add("/search?service=shop&lookback=2d&limit=20&tags=%7B%22error%22%3A%22true%22%7D")
	f.Add("/search?service=shop&start=1790000000000000&end=1790000600000000&lookback=custom&traceID=ab")
	f.Add("/project/p/traces?dateRange=7d")
	f.Add("/#/experiments/1/traces?startTimeLabel=CUSTOM&startTime=2026-10-01T00:00:00Z")
	f.Add("/zipkin/?serviceName=shop&lookback=millis&millis=9000&endTs=1790000000000")
	f.Add(`/explore?panes={"a":{"datasource":"t","queries":[{"query":"{}"}],"range":{"from":"now-1h","to":"now"}}}`)
	f.Add("/v1/projects/p/spans?start_time=2026-10-01T00:00:00+02:00")
	f.Fuzz(func(t *testing.T, path string) {
		address, err := url.Parse("http://jaeger.test/" + strings.TrimPrefix(path, "/"))
		if err != nil {
			return
		}
		now := time.Unix(1790000000, 0)
		s, err := parseSearch(address, now)
		if s == nil || err != nil {
			return
		}
		s.narrow(time.Time{}, time.Time{}, now)
		lacksRange := !s.backend.hasCursor && s.end.IsZero()
		if s.limit < 0 || lacksRange {
			t.Errorf("%d traces from %v to %v", s.limit, s.start, s.end)
		}
	})
}
