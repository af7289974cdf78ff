// Package proxy records a program's model calls by standing between it and its servers.
//
// Each server has a loopback port of its own. A request's goroutine only passes bytes on
// and keeps a copy of them. One other goroutine, the tracer's, reads the copies and makes
// spans, so that a call never waits for that work.
//
//	proxy.go        the source: opens the ports, and starts and stops the rest
//	environment.go  the variables that lead a program to the proxy
//	forward.go      passes a request on, or refuses it
//	endpoint.go     which requests are model calls
//	exchange.go     the copy of one request and its response
//	capture.go      the copy of one body, with the time of each piece
//	request.go      reads a request
//	reply.go        reads a response, with package responses
//	tracer.go       makes the spans of calls
//	call.go         one call: its span, and how it failed
//	history.go      finds the earlier call that a request continues
//	tools.go        makes the spans of the tools that ran between the two
//	output.go       hands spans to the recording and the pipeline
//	symbols.go      the texts of those spans, apart from the store's
package proxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"log"
	"net"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/ingest/source/internal/serve"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// sourceName is how messages call the proxy.
const sourceName = "proxy"

// Recorder keeps the spans that the proxy makes.
type Recorder interface {
	// Record writes all the records, or fails and keeps none of them.
	Record(symbols *record.Symbols, records iter.Seq2[*record.Record, record.Detail]) error
}

// Options say what to do with the calls that pass.
type Options struct {
	// Run, if set, names the root of one trace that holds every call. Otherwise each
	// history is a trace.
	Run string
	// Recorder may be nil.
	Recorder Recorder
	// Admit, if set, is asked before each call, by one goroutine. The snapshot counts
	// everything that the program has been sent so far. An error refuses this call and
	// all later ones, and the program is told its text.
	Admit func(*model.Snapshot) error
}

// Proxy is a pipeline.Source. Give it its routes before it is read.
type Proxy struct {
	options Options
	routes  []route

	runFailure atomic.Pointer[string] // see Fail
	refused    atomic.Int64
	unrecorded atomic.Int64
}

// route is a port, and the server to which its requests go.
type route struct {
	port     serve.Port
	upstream *url.URL
}

// New returns a proxy with no routes.
func New(options Options) *Proxy { return &Proxy{options: options} }

// Route opens a loopback port whose requests go to the host of upstream. A number of 0 is
// any free port. It returns the URL that a program is to use in place of upstream.
func (p *Proxy) Route(upstream *url.URL, number int) (*url.URL, error) {
	port, err := serve.Listen(serve.Loopback, number, "--proxy-port")
	if err != nil {
		return nil, err
	}
	r := route{port: port, upstream: upstream}
	local := r.local()
	if isLoopback(upstream.Hostname()) && upstream.Port() == local.Port() {
		port.Close()
		return nil, fmt.Errorf("the proxy would call itself on port %s; start the server there, or choose another --proxy-port", local.Port())
	}
	p.routes = append(p.routes, r)
	return local, nil
}

// local is the upstream's URL with the proxy as its host.
func (r route) local() *url.URL {
	local := *r.upstream
	local.Scheme = "http"
	local.Host = r.port.Address().String()
	return &local
}

// Ports returns the port of each route.
func (p *Proxy) Ports() []int {
	numbers := make([]int, len(p.routes))
	for i, r := range p.routes {
		numbers[i] = r.port.Number()
	}
	return numbers
}

// Close frees the ports. Read does so too when it ends.
func (p *Proxy) Close() {
	for _, r := range p.routes {
		r.port.Close()
	}
}

// Fail gives the root of the run an error type. Call it before the reading is stopped.
func (p *Proxy) Fail(errorType string) { p.runFailure.Store(&errorType) }

// Refused counts the calls that Options.Admit has kept from their server.
func (p *Proxy) Refused() int { return int(p.refused.Load()) }

// Unrecorded counts the requests that sent something to a server, but are no calls that
// the proxy can read, such as uploads and WebSockets.
func (p *Proxy) Unrecorded() int { return int(p.unrecorded.Load()) }

// Read implements pipeline.Source. It serves until ctx ends.
func (p *Proxy) Read(ctx context.Context, sink *pipeline.Sink) error {
	defer p.Close()
	if !sink.Following() {
		return errors.New("--proxy needs the explorer, in a terminal; without one, use tracewalk tail --proxy")
	}
	if p.options.Run == "" {
		p.announce(sink)
	}
	t := newTracer(sink, p.options)
	sink.CaughtUp()
	sink.AwaitLoaded() // so that the very first call counts as news

	var tracing sync.WaitGroup
	tracing.Go(t.run)
	err := p.serve(ctx, t)
	t.stop(p.runFailure.Load())
	tracing.Wait()
	return err
}

// serve answers requests until ctx ends or a port fails. It returns when none is under way.
func (p *Proxy) serve(ctx context.Context, t *tracer) error {
	ctx, stop := context.WithCancelCause(ctx)
	transport := newTransport()
	defer transport.CloseIdleConnections()
	var requests sync.RWMutex // each request holds it for reading
	var listening sync.WaitGroup
	for _, r := range p.routes {
		f := newForwarder(p, t, r.upstream, transport)
		server := &http.Server{
			Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if !requests.TryRLock() {
					panic(http.ErrAbortHandler) // the proxy is stopping
				}
				defer requests.RUnlock()
				f.ServeHTTP(w, r)
			}),
			BaseContext: func(net.Listener) context.Context { return ctx },
			ErrorLog:    silentLog,
		}
		context.AfterFunc(ctx, func() { _ = server.Close() })
		for _, listener := range r.port {
			listening.Go(func() { stop(server.Serve(listener)) })
		}
	}
	<-ctx.Done()
	stop(nil)
	listening.Wait()
	requests.Lock() // for good, so that no request reaches the tracer after it has stopped
	return fmt.Errorf("%s: %w", sourceName, context.Cause(ctx))
}

// silentLog is for the standard library, which would write over the screen.
var silentLog = log.New(io.Discard, "", 0)

// announce says where to point a program.
func (p *Proxy) announce(sink *pipeline.Sink) {
	for i, r := range p.routes {
		line := fmt.Sprintf("point your program at %s in place of %s", r.local(), r.upstream)
		sink.SetStatus(fmt.Sprint(sourceName, i), line)
	}
}
