// Package remote reads traces from an http or https address: a document in any known
// format, or what an address of Jaeger's UI shows.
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
)

// Options say how to ask a server.
type Options struct {
	// Token is sent as a bearer token, unless Headers or the address authorise.
	Token string
	// Headers are written as "Name: value".
	Headers []string
	// Progress, if set, is told how a reading that does not follow is going. Its last
	// line is empty.
	Progress func(line string)
	// PollEvery is the shortest pause between two looks for news, and Patience the
	// longest silence of a server. Zero means the default.
	PollEvery, Patience time.Duration
}

const (
	defaultPollEvery = 2 * time.Second
	defaultPatience  = 30 * time.Second
	// restFactor keeps polling to a small share of a server's time.
	restFactor = 10
)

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
	return shown(address)
}

func shown(address *url.URL) string {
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
	read := readDocument
	if page, err := parseJaegerPage(address, time.Now()); err != nil {
		return nil, fmt.Errorf("%s: %w", shown(address), err)
	} else if page != nil {
		read = page.read
	}
	return pipeline.SourceFunc(func(ctx context.Context, sink *pipeline.Sink) error {
		r := &reading{client: client, sink: sink, address: address, name: shown(address), options: options}
		defer client.http.CloseIdleConnections()
		defer r.status("")
		if err := read(ctx, r); err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		return nil
	}), nil
}

// reading is one URL being read.
type reading struct {
	*client
	sink    *pipeline.Sink
	address *url.URL
	name    string
	options Options
	line    string
}

func (r *reading) status(line string) {
	if line == r.line {
		return
	}
	if r.line = line; line != "" {
		line = r.address.Host + ": " + line
	}
	r.sink.SetStatus(r.name, line)
	if r.options.Progress != nil && !r.sink.Following() {
		r.options.Progress(line)
	}
}

// poll calls look again and again until ctx ends, if the reading follows. A failure
// shows until the next look succeeds. Look returns how long it wants to rest at least.
func (r *reading) poll(ctx context.Context, look func() (time.Duration, error)) {
	if !r.sink.Following() {
		return
	}
	r.status("polling for new spans")
	r.sink.CaughtUp()
	for rest := r.pollEvery; sleep(ctx, rest) == nil; {
		wanted, err := look()
		if rest = max(r.pollEvery, wanted); err != nil {
			r.status(err.Error() + " (still trying)")
		} else {
			r.status("polling for new spans")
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
