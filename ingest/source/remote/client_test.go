package remote

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
)

// No request is sent: the test only asks what a redirect would carry.
func TestRedirectRules(t *testing.T) {
	for _, c := range []struct {
		from, to string
		carries  bool
		err      error
	}{
		{"https://a.test/x", "https://A.test:443/y", true, nil},
		{"http://a.test/x", "https://a.test/x", true, nil},
		{"https://a.test/x", "https://sub.a.test/x", false, errElsewhere},
		{"http://a.test/x", "https://b.test/x", false, errElsewhere},
		{"https://a.test/x", "https://a.test:8443/x", false, errElsewhere},
		{"http://a.test:8080/x", "https://a.test:8443/x", false, nil},
		{"https://a.test/x", "http://a.test/x", false, errDowngrade},
	} {
		first, next := httptest.NewRequest(http.MethodGet, c.from, nil), httptest.NewRequest(http.MethodGet, c.to, nil)
		client, err := newClient(first.URL, Options{Token: "t"})
		if err != nil {
			t.Fatal(err)
		}
		err = client.checkRedirect(next, []*http.Request{first})
		if carries := next.Header.Get("Authorization") != ""; carries != c.carries || !errors.Is(err, c.err) {
			t.Errorf("%s to %s: carries the token %v, %v", c.from, c.to, carries, err)
		}
	}
}
