package remote

import (
	"net/url"
	"strings"
	"testing"
	"time"
)

// FuzzJaegerPage only parses: it sends nothing.
func FuzzJaegerPage(f *testing.F) {
	f.Add("/jaeger/trace/4bf92f3577b34da6?uiFind=x")
	f.Add("/trace/4bf92f...77b34d?cohort=4bf92f")
	f.Add("/search?service=shop&lookback=2d&limit=20&tags=%7B%22error%22%3A%22true%22%7D")
	f.Add("/search?service=shop&start=1790000000000000&end=1790000600000000&lookback=custom&traceID=ab")
	f.Fuzz(func(t *testing.T, path string) {
		address, err := url.Parse("http://jaeger.test/" + strings.TrimPrefix(path, "/"))
		if err != nil {
			return
		}
		page, err := parseJaegerPage(address, time.Unix(1790000000, 0))
		if page == nil || err != nil {
			return
		}
		if page.limit < 0 || page.end.Before(page.start) {
			t.Errorf("%d traces from %v to %v", page.limit, page.start, page.end)
		}
		asked := []*url.URL{page.searchAddress(page.start, page.end, 1)}
		for _, id := range page.traceIDs {
			asked = append(asked, page.traceAddress(id))
		}
		for _, next := range asked {
			if again, err := url.Parse(next.String()); err != nil || again.Host != address.Host {
				t.Errorf("it would ask %s: %v", next, err)
			}
		}
	})
}
