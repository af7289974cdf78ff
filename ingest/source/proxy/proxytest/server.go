// Package proxytest is a model server for tests. It speaks the APIs of OpenAI, Anthropic,
// Gemini and Ollama, and keeps a ledger of what it has sent and billed.
//
// Its model has one habit. Given tools, it asks for get_weather until it has had a result,
// and then it answers.
package proxytest

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

// What the model says.
const (
	Tool      = "get_weather"
	Arguments = `{"city":"Oslo"}`
	Answer    = "It is raining in Oslo."
)

// Entry is one call in the ledger.
type Entry struct {
	Path              string
	Request, Response []byte // before any compression
	Input, Output     int    // tokens; Input includes Cached
	Cached            int
}

// Server is a running model server.
type Server struct {
	*httptest.Server

	mu     sync.Mutex
	ledger []Entry
}

// NewServer starts a server on loopback, for the length of a test.
func NewServer(t testing.TB) *Server {
	s := new(Server)
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	return s
}

// Ledger returns the calls so far.
func (s *Server) Ledger() []Entry {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.ledger)
}

// Totals adds up the ledger.
func (s *Server) Totals() (calls, input, output, cached int) {
	for _, entry := range s.Ledger() {
		calls++
		input += entry.Input
		output += entry.Output
		cached += entry.Cached
	}
	return calls, input, output, cached
}

// Environment returns the variables that lead every SDK to a server.
func Environment(url string) []string {
	return []string{
		"OPENAI_BASE_URL=" + url + "/v1", "ANTHROPIC_BASE_URL=" + url,
		"GOOGLE_GEMINI_BASE_URL=" + url, "OLLAMA_HOST=" + url,
	}
}

// turn is a request, and what the model makes of it.
type turn struct {
	Entry
	request
	number   int
	usesTool bool
}

type request struct {
	Model         string
	Stream        *bool
	Tools         []any
	StreamOptions struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`
	EncodingFormat string `json:"encoding_format"`
}

func (t *turn) streams() bool { return t.Stream != nil && *t.Stream }

var toolResult = regexp.MustCompile(`"role": ?"tool"|"tool_result"|"function_call_output"|"functionResponse"`)

// ServeHTTP compresses its answer if the client takes gzip.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	t := &turn{Entry: Entry{Path: r.URL.Path, Request: body}}
	api := apiAt(r.URL.Path)
	if api == nil {
		http.NotFound(w, r)
		return
	}
	_ = json.Unmarshal(body, &t.request) // a bad request gets the plain answer
	t.usesTool = len(t.Tools) > 0 && !toolResult.Match(body)

	s.mu.Lock()
	t.number = len(s.ledger) + 1
	t.Input = 100 + len(body)/4
	t.Output = 10 + t.number
	contentType, pieces := api(t)
	t.Response = []byte(strings.Join(pieces, ""))
	s.ledger = append(s.ledger, t.Entry)
	s.mu.Unlock()

	w.Header().Set("Content-Type", contentType)
	write(w, pieces, strings.Contains(r.Header.Get("Accept-Encoding"), "gzip"))
}

func write(w http.ResponseWriter, pieces []string, compressed bool) {
	var buffer bytes.Buffer
	var packer *gzip.Writer
	if compressed {
		w.Header().Set("Content-Encoding", "gzip")
		packer, _ = gzip.NewWriterLevel(&buffer, gzip.BestSpeed)
	}
	for i, piece := range pieces {
		isLast := i == len(pieces)-1
		if packer == nil {
			buffer.WriteString(piece)
		} else {
			fmt.Fprint(packer, piece)
			_ = packer.Flush() // it writes to memory
			if isLast {
				_ = packer.Close()
			}
		}
		_, _ = buffer.WriteTo(w) // the client may have gone
		if !isLast {
			_ = http.NewResponseController(w).Flush()
		}
	}
}
