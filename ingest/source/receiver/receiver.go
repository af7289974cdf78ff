// Package receiver takes OTLP from running programs, over gRPC and HTTP. A request is
// checked, recorded and handed to the ordinary readers before it is acknowledged.
//
//	receiver.go  the source: starts and stops the servers, and tells the user where they are
//	grpc.go      reads a request's body over gRPC
//	http.go      the same over HTTP
//	wrongport.go deals with a sender that has reached the other protocol's port
//	intake.go    decodes, records and passes on one body at a time
//	answer.go    what the sender is told
package receiver

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net"
	"sync"
	"time"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/ingest/source/internal/serve"
	"github.com/tracewalk/tracewalk/model/record"
)

// Recorder keeps what is received. It is called by one goroutine at a time.
type Recorder interface {
	// Record writes all the records of a request, or fails and keeps none of them.
	Record(symbols *record.Symbols, records iter.Seq2[*record.Record, record.Detail]) error
}

// Options say where to listen, and what to do with what comes.
type Options struct {
	// Host is a name or an address of this machine. Loopback means both of its addresses.
	Host string
	// A port of 0 is any free one.
	GRPCPort, HTTPPort int
	// Recorder may be nil.
	Recorder Recorder
	// Patience is how long a request may wait for its turn. Zero means the default.
	Patience time.Duration
	// Quiet leaves out the status lines that say where to send spans.
	Quiet bool
}

// The defaults of OpenTelemetry's SDKs.
const (
	Loopback        = serve.Loopback
	DefaultGRPCPort = 4317
	DefaultHTTPPort = 4318
)

const (
	// defaultPatience is well within the ten seconds that SDKs wait.
	defaultPatience = 3 * time.Second
	// slowestHandshake is how long a sender may take to connect, or to send its headers.
	slowestHandshake = 10 * time.Second
	// slowestUpload is how long a sender may take over one request.
	slowestUpload = time.Minute
	// shutdownGrace is how long answers may take to leave once the receiver stops.
	shutdownGrace = 500 * time.Millisecond
)

// sourceName is how messages call the receiver.
const sourceName = "OTLP receiver"

// Receiver is a pipeline.Source with its ports open.
type Receiver struct {
	options    Options
	grpc, http serve.Port
}

// Listen opens the ports, so that a busy one is known before anything else starts.
func Listen(options Options) (*Receiver, error) {
	r := &Receiver{options: options}
	var err error
	r.grpc, err = serve.Listen(options.Host, options.GRPCPort, "--grpc-port")
	if err != nil {
		return nil, err
	}
	r.http, err = serve.Listen(options.Host, options.HTTPPort, "--http-port")
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// Ports returns the ports in use.
func (r *Receiver) Ports() (grpc, http int) { return r.grpc.Number(), r.http.Number() }

// Close frees the ports. Read does so too when it ends.
func (r *Receiver) Close() {
	r.grpc.Close()
	r.http.Close()
}

// Read implements pipeline.Source. It serves until ctx ends.
func (r *Receiver) Read(ctx context.Context, sink *pipeline.Sink) error {
	defer r.Close()
	if !sink.Following() {
		return errors.New("--listen needs the explorer, in a terminal; without one, use tracewalk tail --listen")
	}
	in := newIntake(sink, r.options)
	r.announce(sink, true)
	sink.CaughtUp()
	sink.AwaitLoaded() // so that the very first request counts as news

	failures := make(chan error, len(r.grpc)+len(r.http)+1)
	var serving sync.WaitGroup
	start := func(s server, listener net.Listener) {
		serving.Go(func() { sink.Guard(func() { failures <- s.Serve(listener) }) })
	}
	// At the end the servers stop first, and then the request that has the turn finishes.
	defer serving.Wait()
	defer in.close()
	overGRPC := newGRPCServer(in)
	defer overGRPC.stop()
	for _, listener := range r.grpc {
		start(overGRPC, grpcListener{Listener: listener, in: in, httpPort: r.http.Number()})
	}
	toGRPC := newHandover(r.http.Address())
	start(overGRPC, toGRPC)
	overHTTP := newHTTPServer(in, toGRPC)
	defer overHTTP.stop()
	for _, listener := range r.http {
		start(overHTTP, listener)
	}
	return r.supervise(ctx, in, failures)
}

// supervise tells the user what the intake has to say, until ctx ends or a server fails.
func (r *Receiver) supervise(ctx context.Context, in *intake, failures <-chan error) error {
	sink := in.sink
	told := map[string]bool{}
	first := in.first
	for {
		select {
		case <-ctx.Done():
			return nil
		case err := <-failures:
			return fmt.Errorf("%s: %w", sourceName, err)
		case <-first:
			first = nil
			r.announce(sink, false)
		case cause := <-in.complaints:
			// A sender that is set up wrongly repeats itself.
			if !told[cause] && len(told) < maxComplaints {
				told[cause] = true
				sink.Report(sourceName, errors.New(cause))
			}
		}
	}
}

// server is the gRPC or the HTTP server.
type server interface {
	Serve(net.Listener) error
	stop()
}

// announce says where the receiver listens and, while it waits, what to set.
func (r *Receiver) announce(sink *pipeline.Sink, waiting bool) {
	if r.options.Quiet {
		return
	}
	grpcPort, httpPort := r.Ports()
	host := r.options.Host
	container := "from a container, the host is host.docker.internal"
	switch address := r.http.Address(); {
	case address.IP.IsLoopback():
		container += " (Linux: --listen=0.0.0.0)"
	case address.IP.IsUnspecified():
		host = Loopback
	default:
		container = "from a container, use the same settings"
	}
	const (
		endpoint = "  export OTEL_EXPORTER_OTLP_ENDPOINT=http://"
		protocol = "  export OTEL_EXPORTER_OTLP_PROTOCOL="
	)
	lines := []string{
		fmt.Sprintf("listening for OTLP on %s (gRPC) and %s (HTTP)", serve.HostPort(r.options.Host, grpcPort), serve.HostPort(r.options.Host, httpPort)),
		"point an OpenTelemetry SDK at it with",
		endpoint + serve.HostPort(host, httpPort),
		protocol + "http/protobuf",
		"or",
		endpoint + serve.HostPort(host, grpcPort),
		protocol + "grpc",
		container,
	}
	for i, line := range lines {
		if i > 0 && !waiting {
			line = ""
		}
		sink.SetStatus(fmt.Sprint(sourceName, i), line)
	}
}
