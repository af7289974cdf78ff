// Package remote reads traces from an http or https address: a document in any known
// format, or all that a search of a tracing backend matches.
//
//	remote.go         opens an address, and polls it
//	document.go       reads a plain document
//	search.go         what a search is, and what it needs of a backend
//	searchreading.go  reads a search, and polls it
//	paging.go         fetches all that one request matches, page by page or window by window
//	address.go        what the backends share in reading an address
//	answer.go         what they share in reading an answer
//	jaeger.go, langfuse.go, mlflow.go, phoenix.go, tempo.go, zipkin.go: one backend each
//	client.go         makes requests, with retries and a timeout
//	credentials.go    who is sent the credentials, and how they stay out of messages
//	failure.go        words what went wrong
package remote

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/internal/throttle"
	"github.com/tracewalk/tracewalk/model/record"
)

// Options say how to ask a server.
type Options struct {
	// Token is sent as a bearer token, unless Headers or the address authorise.
	Token string
	// Headers are written as "Name: value".
	Headers []string
	// Since, Until and Trace say what the user wants of the input, so that a backend need not
	// send the rest. They are only hints: more may be read.
	Since, Until time.Time
	Trace        string
	// Progress, if set, is told how a reading that does not follow is going. Its last
	// line is empty.
	Progress func(line string)
	// PollEvery is the shortest pause between two polls, and Patience the
	// longest silence of a server. Zero means the default.
	PollEvery, Patience time.Duration
}

const (
	defaultPollEvery = 2 * time.Second
	defaultPatience  = 30 * time.Second
)

// polling keeps polls to a small share of a server's time.
var polling = throttle.Policy{Factor: 10}

// IsURL reports whether an input is for this package.
func IsURL(input string) bool {
	scheme, _, found := strings.Cut(input, "://")
	return found && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https"))
}

// Name returns an input as it may be shown: a URL loses its user, its password and
// all of its query but the terms of a search.
func Name(input string) string {
	if !IsURL(input) {
		return input
	}
	address, err := url.Parse(input)
	if err != nil {
		return "the URL"
	}
	return displayName(address)
}

func displayName(address *url.URL) string {
	text := address.Scheme + "://" + address.Host + address.EscapedPath()
	query := address.Query()
	maps.DeleteFunc(query, func(key string, _ []string) bool {
		return !slices.Contains([]string{"service", "operation", "serviceName"}, key)
	})
	if len(query) > 0 {
		text += "?" + query.Encode()
	}
	return text
}

// Open returns the source of a URL.
func Open(input string, options Options) (pipeline.Source, error) {
	address, err := url.Parse(input)
	if err != nil || address.Host == "" {
		// The parser's own error would quote the password.
		return nil, errors.New("the URL is not valid; write it as http://HOST:PORT/PATH, with special characters percent-encoded")
	}
	client, err := newClient(address, options)
	if err != nil {
		return nil, err
	}
	now := time.Now()
	search, err := parseSearch(address, now)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", displayName(address), err)
	}
	read := readDocument
	if search != nil {
		search.narrow(options.Since, options.Until, now)
		read = search.read
	}
	return pipeline.SourceFunc(func(ctx context.Context, sink *pipeline.Sink) error {
		r := &reading{
			client: client, sink: sink, address: address, name: displayName(address), options: options,
			doubts: map[string]bool{}, usesFallback: map[string]bool{},
		}
		defer client.http.CloseIdleConnections()
		defer r.setStatus("")
		if err := read(ctx, r); err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		return nil
	}), nil
}

// reading is one URL being read.
type reading struct {
	*client
	sink         *pipeline.Sink
	address      *url.URL
	name         string // the address as it may be shown
	options      Options
	statusLine   string          // the status that is shown now
	doubts       map[string]bool // the texts of those that were raised
	usesFallback map[string]bool // see withFallback
}

// setStatus shows a line about the reading, or with an empty one, clears it.
func (r *reading) setStatus(line string) {
	if line == r.statusLine {
		return
	}
	r.statusLine = line
	if line != "" {
		line = r.address.Host + ": " + line
	}
	r.sink.SetStatus(r.name, line)
	if r.options.Progress != nil && !r.sink.Following() {
		r.options.Progress(line)
	}
}

// doubt says, once, that the server left something out.
func (r *reading) doubt(text string) {
	if !r.doubts[text] {
		r.doubts[text] = true
		r.sink.Doubt(r.name, record.Doubt{Kind: record.Incomplete, Figures: record.OnEverything, Text: text})
	}
}

// poll calls fetch again and again until ctx ends, if the reading follows. fetch returns the
// least time to rest before the next call. A failure is shown until a later call succeeds.
func (r *reading) poll(ctx context.Context, fetch func() (time.Duration, error)) {
	if !r.sink.Following() {
		return
	}
	r.setStatus("polling for new spans")
	r.sink.CaughtUp()
	rest := r.pollEvery
	for sleep(ctx, rest) == nil {
		wanted, err := fetch()
		rest = max(r.pollEvery, wanted)
		if err != nil {
			r.setStatus(err.Error() + " (still trying)")
		} else {
			r.setStatus("polling for new spans")
		}
	}
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
