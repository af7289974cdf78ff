package remote

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

const (
	maxAttempts = 5

	firstBackOff = 500 * time.Millisecond
	// longestWait is the most that a server may ask us to wait.
	longestWait = time.Minute
)

// client makes requests to one server. It follows no redirect to another.
type client struct {
	http        *http.Client
	origin      *url.URL    // the address that the user gave
	credentials http.Header // sent only to the origin
	pollEvery   time.Duration
	patience    time.Duration // the longest silence of the server
}

func newClient(origin *url.URL, options Options) (*client, error) {
	credentials, err := credentialsFor(origin, options)
	if err != nil {
		return nil, err
	}
	c := &client{
		origin:      origin,
		credentials: credentials,
		pollEvery:   cmp.Or(options.PollEvery, defaultPollEvery),
		patience:    cmp.Or(options.Patience, defaultPatience),
	}
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, IdleConnTimeout: c.patience}
	c.http = &http.Client{Transport: transport, CheckRedirect: c.checkRedirect}
	return c, nil
}

// answer is a response that holds data, or says that nothing has changed.
type answer struct {
	*bufio.Reader
	*http.Response
}

// ask gets an address, or posts a JSON body to it if there is one. It tries again while the
// server says that it is busy. The caller closes the answer's Body.
func (r *reading) ask(ctx context.Context, address *url.URL, conditions http.Header, body []byte) (answer, error) {
	for attempt := 1; ; attempt++ {
		response, err := r.send(ctx, address, conditions, body)
		if err != nil {
			return answer{}, err
		}
		a := answer{bufio.NewReader(response.Body), response}
		err = r.checkAnswer(a)
		if err == nil {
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
		r.setStatus(fmt.Sprintf("busy (%d); trying again in %v", response.StatusCode, wait.Round(100*time.Millisecond)))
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
func (c *client) send(ctx context.Context, address *url.URL, conditions http.Header, payload []byte) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	body := &watchedBody{ctx: ctx, cancel: cancel, patience: c.patience}
	body.timer = time.AfterFunc(c.patience, func() { cancel(fmt.Errorf("timed out: the server sent nothing for %v", c.patience)) })
	defer body.timer.Stop()

	target := *address
	target.User = nil
	request := &http.Request{Method: http.MethodGet, URL: &target, Host: c.credentials.Get("Host"), Header: http.Header{
		"Accept": {"application/json, */*;q=0.5"}, "User-Agent": {"tracewalk"},
	}}
	if payload != nil {
		request.Method = http.MethodPost
		request.Header.Set("Content-Type", "application/json")
		request.ContentLength = int64(len(payload))
		request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(payload)), nil }
		request.Body, _ = request.GetBody()
	}
	maps.Copy(request.Header, conditions)
	maps.Copy(request.Header, c.credentials)
	response, err := c.http.Do(request.WithContext(ctx))
	if err != nil {
		defer cancel(nil)
		return nil, cmp.Or(context.Cause(ctx), requestError(err))
	}
	body.ReadCloser = response.Body
	response.Body = body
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
