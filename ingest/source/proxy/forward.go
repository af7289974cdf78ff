package proxy

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/tracewalk/tracewalk/ingest/source/internal/serve"
	"github.com/tracewalk/tracewalk/model/record"
)

func newTransport() *http.Transport {
	return &http.Transport{
		Proxy:             http.ProxyFromEnvironment,
		DialContext:       (&net.Dialer{Timeout: 30 * time.Second}).DialContext,
		ForceAttemptHTTP2: true,
		// The program says itself which compression it takes.
		DisableCompression:  true,
		MaxIdleConnsPerHost: 256,
		// Many servers close an idle connection after five seconds. A request that meets
		// that moment cannot be sent again, since its body has been passed on.
		IdleConnTimeout: 4 * time.Second,
	}
}

// forwarder answers the requests of one route.
type forwarder struct {
	proxy    *Proxy
	tracer   *tracer
	upstream *url.URL
	reverse  httputil.ReverseProxy
}

func newForwarder(p *Proxy, t *tracer, upstream *url.URL, transport http.RoundTripper) *forwarder {
	f := &forwarder{proxy: p, tracer: t, upstream: upstream}
	f.reverse = httputil.ReverseProxy{
		Rewrite:       f.rewrite,
		Transport:     transport,
		FlushInterval: -1, // after each write
		BufferPool:    &copyBuffers,
		ErrorLog:      silentLog,
		ErrorHandler:  f.answerUnreachable,
	}
	return f
}

func (f *forwarder) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// A page can also reach a loopback port under a name of its own, and then sends no Origin.
	host := (&url.URL{Host: r.Host}).Hostname()
	if serve.FromWebPage(r) || !isLoopback(host) || r.Method == http.MethodConnect {
		answerError(w, r, http.StatusForbidden, "tracewalk takes requests only from programs that call it at localhost, and none from web pages")
		return
	}
	// Otherwise the server closes the request's body as soon as the response begins.
	_ = http.NewResponseController(w).EnableFullDuplex()
	if kind := kindOf(r); kind != record.KindNone {
		f.serveCall(w, r, kind)
		return
	}
	if maySpend(r) {
		f.proxy.unrecorded.Add(1)
	}
	f.reverse.ServeHTTP(w, r)
}

func isLoopback(host string) bool {
	return strings.EqualFold(host, serve.Loopback) || net.ParseIP(host).IsLoopback()
}

// serveCall passes a model call on, and gives the tracer a copy of it.
func (f *forwarder) serveCall(w http.ResponseWriter, r *http.Request, kind record.Kind) {
	e := newExchange(r, kind, f.upstream)
	body := &requestBody{source: r.Body, copy: &e.request}
	if refusal := f.tracer.admit(); refusal != nil {
		body.onEnd = func() {}
		body.finish()
		// A program that ignores the answer would otherwise fill the trace with refusals.
		if f.proxy.refused.Add(1) == 1 {
			f.tracer.do(func() { f.tracer.addRefusal(e, refusal) })
		}
		answerError(w, r, http.StatusPaymentRequired, "tracewalk refused this call. "+refusal.Error())
		return
	}
	body.onEnd = sync.OnceFunc(func() { f.tracer.do(func() { f.tracer.beginCall(e) }) })
	// ReverseProxy ends a broken response with a panic, so this must be deferred.
	defer func() {
		ended := time.Now()
		body.finish()
		f.tracer.do(func() { f.tracer.endCall(e, ended) })
	}()

	reverse := f.reverse
	reverse.ModifyResponse = func(response *http.Response) error {
		e.watch(r.Context(), response)
		return nil
	}
	reverse.ErrorHandler = func(w http.ResponseWriter, r *http.Request, err error) {
		e.endResponse(r.Context(), err)
		body.finish()
		f.answerUnreachable(w, r, err)
	}
	copied := *r
	copied.Body = body
	reverse.ServeHTTP(w, &copied)
}

// rewrite changes only the server that a request goes to.
func (f *forwarder) rewrite(r *httputil.ProxyRequest) {
	r.Out.Host = ""
	r.Out.URL = &url.URL{
		Scheme:   f.upstream.Scheme,
		Host:     f.upstream.Host,
		Path:     r.In.URL.Path,
		RawPath:  r.In.URL.RawPath,
		RawQuery: r.In.URL.RawQuery,
	}
	// The Vercel AI SDK adds /v1 to Anthropic's address only when it sees that address.
	if f.upstream.Host == anthropicHost && !strings.HasPrefix(r.In.URL.Path, "/v1/") && kindOf(r.In) != record.KindNone {
		r.Out.URL.Path = "/v1" + r.In.URL.Path
	}
	// ReverseProxy has taken these out.
	for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
		if values := r.In.Header[name]; values != nil {
			r.Out.Header[name] = values
		}
	}
}

func (f *forwarder) answerUnreachable(w http.ResponseWriter, r *http.Request, err error) {
	answerError(w, r, http.StatusBadGateway, fmt.Sprintf("tracewalk got no answer from %s: %v", f.upstream.Host, withoutURL(err)))
}

// withoutURL takes the URL, which may hold a key, off an error.
func withoutURL(err error) error {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		return withURL.Err
	}
	return err
}

// answerError answers in the server's stead, in a form whose message the program's SDK shows.
func answerError(w http.ResponseWriter, r *http.Request, status int, message string) {
	var cause any = map[string]any{"type": "tracewalk_error", "code": status, "message": message}
	if isOllamaPath(r.URL.Path) {
		cause = message
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(map[string]any{"type": "error", "error": cause}) // the program may have gone
}

// requestBody copies a request's body as it is sent, and calls onEnd once it has all of it.
type requestBody struct {
	mu     sync.Mutex // the transport may still be reading when the request is over
	source io.Reader
	copy   *capture
	onEnd  func()
}

func (b *requestBody) Read(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	n, err := b.source.Read(p)
	b.copy.add(p[:n])
	if err != nil {
		b.source = http.NoBody
		b.onEnd()
	}
	return n, err
}

// Close leaves the body open for finish.
func (b *requestBody) Close() error { return nil }

// finish reads what the server did not take, so that the copy is whole and the program is
// not cut off while it sends.
func (b *requestBody) finish() { _, _ = io.Copy(io.Discard, b) }

// bufferPool is an httputil.BufferPool.
type bufferPool struct{ pool sync.Pool }

type copyBuffer = [32 << 10]byte

var copyBuffers = bufferPool{sync.Pool{New: func() any { return new(copyBuffer) }}}

func (p *bufferPool) Get() []byte       { return p.pool.Get().(*copyBuffer)[:] }
func (p *bufferPool) Put(buffer []byte) { p.pool.Put((*copyBuffer)(buffer)) }
