package remote

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
)

const (
	maxAttempts  = 5
	maxRedirects = 10
	firstBackOff = 500 * time.Millisecond
	// longestWait is the most that a server may ask us to wait.
	longestWait = time.Minute
)

// client asks one server, and no other.
type client struct {
	http                *http.Client
	origin              *url.URL
	credentials         http.Header
	pollEvery, patience time.Duration
}

func newClient(origin *url.URL, options Options) (*client, error) {
	c := &client{
		origin: origin, credentials: http.Header{},
		pollEvery: cmp.Or(options.PollEvery, defaultPollEvery), patience: cmp.Or(options.Patience, defaultPatience),
	}
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, IdleConnTimeout: c.patience}
	c.http = &http.Client{Transport: transport, CheckRedirect: c.checkRedirect}
	for _, header := range options.Headers {
		name, value, found := strings.Cut(header, ":")
		if !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, errors.New(`--header takes one line such as "Authorization: Bearer TOKEN"`)
		}
		c.credentials.Add(name, strings.TrimSpace(value))
	}
	switch token := strings.TrimSpace(options.Token); {
	case c.credentials.Get("Authorization") != "":
	case origin.User != nil:
		password, _ := origin.User.Password()
		(&http.Request{Header: c.credentials}).SetBasicAuth(origin.User.Username(), password)
	case !httpguts.ValidHeaderFieldValue(token):
		return nil, errors.New("TRACEWALK_TOKEN must be one line")
	case token != "":
		c.credentials.Set("Authorization", "Bearer "+strings.TrimPrefix(token, "Bearer "))
	}
	return c, nil
}

var (
	errDowngrade = errors.New("it redirects from https to plain http, which tracewalk does not follow")
	errElsewhere = errors.New("tracewalk asks only the server that you name")
)

// checkRedirect stays with the server. The step up to https may change the port, and
// then the credentials stay behind unless the ports are the default ones.
func (c *client) checkRedirect(next *http.Request, via []*http.Request) error {
	last := via[len(via)-1].URL
	switch upgrade := last.Scheme == "http" && next.URL.Scheme == "https"; {
	case len(via) >= maxRedirects:
		return errors.New("it redirects in a circle, as a login may; " + credentialsHint)
	case last.Scheme == "https" && next.URL.Scheme != "https":
		return errDowngrade
	case !strings.EqualFold(next.URL.Hostname(), last.Hostname()), portOf(next.URL) != portOf(last) && !upgrade:
		return fmt.Errorf("it redirects to %s, and %w; open that address instead or, if it is a login page, %s",
			c.shownSafely(next.URL), errElsewhere, credentialsHint)
	}
	next.Header.Del("Referer") // it would repeat the query
	trusted := c.isOrigin(next.URL)
	for _, earlier := range via {
		trusted = trusted && c.isOrigin(earlier.URL)
	}
	for name, values := range c.credentials {
		if next.Header.Del(name); trusted {
			next.Header[name] = values
		}
	}
	return nil
}

// isOrigin reports whether an address of the host has the port that the user gave. It also
// accepts the step from http up to https on the default ports.
func (c *client) isOrigin(address *url.URL) bool {
	return portOf(address) == portOf(c.origin) || portOf(c.origin) == "80" && portOf(address) == "443" && address.Scheme == "https"
}

func portOf(address *url.URL) string {
	return cmp.Or(address.Port(), map[string]string{"http": "80", "https": "443"}[address.Scheme])
}

// answer is a response that holds data, or says that nothing has changed.
type answer struct {
	*bufio.Reader
	*http.Response
}

// get asks for an address, and again while the server says that it is busy. The
// caller closes the answer's Body.
func (r *reading) get(ctx context.Context, address *url.URL, conditions http.Header) (answer, error) {
	for attempt := 1; ; attempt++ {
		response, err := r.send(ctx, address, conditions)
		if err != nil {
			return answer{}, err
		}
		a := answer{bufio.NewReader(response.Body), response}
		if err = r.check(a); err == nil {
			return a, nil
		}
		_ = response.Body.Close()
		wait := retryAfter(response.Header, firstBackOff<<(attempt-1))
		if !isBusy(response.StatusCode) || attempt == maxAttempts {
			return answer{}, err
		}
		if wait > longestWait {
			return answer{}, fmt.Errorf("%w, and asks to be left alone for %v", err, wait.Round(time.Second))
		}
		r.status(fmt.Sprintf("busy (%d); trying again in %v", response.StatusCode, wait.Round(100*time.Millisecond)))
		if err := sleep(ctx, wait); err != nil {
			return answer{}, err
		}
	}
}

func isBusy(status int) bool {
	return status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable
}

func retryAfter(header http.Header, otherwise time.Duration) time.Duration {
	text := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(text, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(text); err == nil {
		return max(time.Until(at), 0)
	}
	return otherwise
}

// send makes one request. It times out on silence, so a long download does not.
func (c *client) send(ctx context.Context, address *url.URL, conditions http.Header) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	body := &watchedBody{ctx: ctx, cancel: cancel, patience: c.patience}
	body.timer = time.AfterFunc(c.patience, func() { cancel(fmt.Errorf("timed out: the server sent nothing for %v", c.patience)) })
	defer body.timer.Stop()

	target := *address
	target.User = nil
	request := &http.Request{Method: http.MethodGet, URL: &target, Host: c.credentials.Get("Host"), Header: http.Header{
		"Accept": {"application/json, */*;q=0.5"}, "User-Agent": {"tracewalk"},
	}}
	maps.Copy(request.Header, conditions)
	maps.Copy(request.Header, c.credentials)
	response, err := c.http.Do(request.WithContext(ctx))
	if err != nil {
		defer cancel(nil)
		return nil, cmp.Or(context.Cause(ctx), explain(err))
	}
	body.ReadCloser, response.Body = response.Body, body
	return response, nil
}

// watchedBody gives up on a read that gets nothing for too long.
type watchedBody struct {
	io.ReadCloser
	ctx      context.Context
	cancel   context.CancelCauseFunc
	timer    *time.Timer
	patience time.Duration
}

func (b *watchedBody) Read(p []byte) (int, error) {
	b.timer.Reset(b.patience)
	defer b.timer.Stop()
	n, err := b.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = cmp.Or(context.Cause(b.ctx), errors.New("the answer broke off: "+err.Error()))
	}
	return n, err
}

func (b *watchedBody) Close() error {
	defer b.cancel(nil)
	return b.ReadCloser.Close()
}
