//go:build linux

package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/ingest/source/proxy/proxytest"
)

// BenchmarkProxy measures the median delay that tracewalk's proxy adds, with its recording
// on, to a call and to a streamed chunk. If TRACEWALK_SDKS is set, it measures LiteLLM's proxy
// and mitmproxy too, whichever that folder has. Calls go straight to the server and through
// the proxy in turn, and the figure is the difference of the medians.
func BenchmarkProxy(b *testing.B) {
	upstream := httptest.NewServer(new(timedServer))
	defer upstream.Close()
	for _, p := range proxiesToMeasure(b, upstream.URL) {
		b.Run(p.name, func(b *testing.B) {
			address, _ := p.start(b)
			for name, measure := range map[string]func(*testing.B, string) []time.Duration{"call": timeCall, "chunk": timeChunks} {
				b.Run(name, func(b *testing.B) {
					measure(b, address) // to connect and warm up
					var direct, proxied []time.Duration
					for b.Loop() {
						direct = append(direct, measure(b, upstream.URL)...)
						proxied = append(proxied, measure(b, address)...)
					}
					b.ReportMetric(medianMicroseconds(proxied)-medianMicroseconds(direct), "added-µs")
					b.ReportMetric(0, "ns/op")
				})
			}
		})
	}
}

// BenchmarkProxyStreams holds 200 streams open at once, and fails if a chunk or a call is lost.
func BenchmarkProxyStreams(b *testing.B) {
	const streams = 200
	upstream := httptest.NewServer(&timedServer{together: streams})
	defer upstream.Close()
	p := ownProxy("tracewalk", upstream.URL, "tail")
	address, stop := p.start(b)
	var delays []time.Duration
	var mu sync.Mutex
	calls := 0
	for b.Loop() {
		var clients sync.WaitGroup
		for range streams {
			clients.Go(func() {
				own := timeChunks(b, address)
				mu.Lock()
				defer mu.Unlock()
				delays = append(delays, own...)
			})
		}
		clients.Wait()
		calls += streams
	}
	b.ReportMetric(medianMicroseconds(delays), "chunk-µs")
	stats, _ := explorerIn(stop(), "stats", "--json", "run.jsonl").Output()
	if want := fmt.Sprintf(`"output_tokens": %d,`, calls*benchChunks); !strings.Contains(string(stats), want) {
		b.Errorf("the recording lacks %s:\n%s", want, stats)
	}
}

func medianMicroseconds(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2]) / float64(time.Microsecond)
}

const (
	benchChunks = 20
	chunkGap    = 10 * time.Millisecond // as from a model that writes 100 tokens a second
	// callGap lets a proxy finish its work on one call before the next, as a model's time would.
	callGap = 2 * time.Millisecond
)

// timedServer is a model server whose every chunk holds the time at which it was sent.
type timedServer struct {
	together int64 // a stream waits until it is one of a full group of so many
	streams  atomic.Int64
}

func (s *timedServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	request, _ := io.ReadAll(r.Body)
	head := fmt.Sprintf(`{"id":"chatcmpl-%d","created":1,"model":"gpt-4o",`, time.Now().UnixNano())
	tail := fmt.Sprintf(`"finish_reason":"stop"}],"usage":{"prompt_tokens":1000,"completion_tokens":%d}}`, benchChunks)
	if !strings.Contains(strings.ReplaceAll(string(request), " ", ""), `"stream":true`) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, head, `"object":"chat.completion","choices":[{"index":0,"message":{"role":"assistant","content":"Rain."},`, tail)
		return
	}
	for number := s.streams.Add(1); s.together > 0 && s.streams.Load() < (number+s.together-1)/s.together*s.together; {
		time.Sleep(chunkGap)
	}
	w.Header().Set("Content-Type", "text/event-stream")
	head = "data: " + head + `"object":"chat.completion.chunk","choices":[{"index":0,"delta":`
	for range benchChunks {
		fmt.Fprintf(w, "%s{\"content\":\"sent=%d\"}}]}\n\n", head, time.Now().UnixNano())
		_ = http.NewResponseController(w).Flush()
		time.Sleep(chunkGap)
	}
	fmt.Fprint(w, head, "{},", tail, "\n\ndata: [DONE]\n\n")
}

// benchRequest sends a prompt of 4 kB.
func benchRequest(address string, stream bool) (*http.Response, error) {
	body := fmt.Sprintf(`{"model":"gpt-4o","stream":%t,"messages":[{"role":"user","content":%q}]}`, stream, strings.Repeat("word ", 800))
	response, err := http.Post(address+"/v1/chat/completions", "application/json", strings.NewReader(body))
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %w", response.Status, response.Body.Close())
	}
	return response, err
}

func timeCall(b *testing.B, address string) []time.Duration {
	time.Sleep(callGap)
	began := time.Now()
	response, err := benchRequest(address, false)
	if err != nil {
		b.Fatal(err)
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body)
	return []time.Duration{time.Since(began)}
}

var sentTime = regexp.MustCompile(`sent=(\d+)`)

// timeChunks returns how long each chunk of a stream took from the server to here.
func timeChunks(b *testing.B, address string) (delays []time.Duration) {
	response, err := benchRequest(address, true)
	if err != nil {
		b.Error(err)
		return nil
	}
	defer response.Body.Close()
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		now := time.Now()
		for _, text := range firstGroups(sentTime, lines.Text()) {
			sent, _ := strconv.ParseInt(text, 10, 64)
			delays = append(delays, now.Sub(time.Unix(0, sent)))
		}
	}
	if len(delays) != benchChunks {
		b.Errorf("%d of %d chunks came", len(delays), benchChunks)
	}
	return delays
}

// measuredProxy is a command in which PORT stands for the port to listen on.
type measuredProxy struct {
	name    string
	command []string
}

func ownProxy(name, upstream, command string, more ...string) measuredProxy {
	return measuredProxy{name, append([]string{"tracewalk", command, "--proxy", upstream, "--proxy-port", "PORT", "--record", "run.jsonl"}, more...)}
}

func proxiesToMeasure(b *testing.B, upstream string) []measuredProxy {
	proxies := []measuredProxy{
		ownProxy("tracewalk", upstream, "run", "sleep", "3600"),
		ownProxy("tracewalk-enforce", upstream, "run", "--enforce", "--rule", "sum(cost) < 1000", "sleep", "3600"),
	}
	if os.Getenv("TRACEWALK_SDKS") == "" {
		return proxies
	}
	for _, peer := range []measuredProxy{
		{"litellm", []string{"--host", "127.0.0.1", "--port", "PORT", "--model", "openai/gpt-4o", "--api_base", upstream + "/v1", "--telemetry", "False"}},
		{"mitmdump", []string{"--quiet", "--mode", "reverse:" + upstream + "@127.0.0.1:PORT", "--set", "stream_large_bodies=0"}},
	} {
		if found, _ := filepath.Glob(filepath.Join(sdkFolder(b), "*", "bin", peer.name)); len(found) > 0 {
			proxies = append(proxies, measuredProxy{peer.name, append(found[:1], peer.command...)})
		}
	}
	return proxies
}

// start returns the proxy's address once it listens, and a function that stops it and returns its folder.
func (p measuredProxy) start(b *testing.B) (address string, stop func() string) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		b.Fatal(err)
	}
	_ = free.Close()
	_, port, _ := net.SplitHostPort(free.Addr().String())
	command := exec.Command(p.command[0])
	for _, word := range p.command[1:] {
		command.Args = append(command.Args, strings.ReplaceAll(word, "PORT", port))
	}
	command.Dir = b.TempDir()
	command.Env = explorerIn(command.Dir).Env
	command.Env = append(command.Env, "OPENAI_API_KEY="+agentKey, "LITELLM_LOCAL_MODEL_COST_MAP=True")
	if p.command[0] == "tracewalk" {
		upstream := p.command[slices.Index(p.command, "--proxy")+1]
		command.Env = append(command.Env, proxytest.Environment(upstream)...)
	}
	if err := command.Start(); err != nil {
		b.Fatal(err)
	}
	ended := make(chan struct{})
	go func() {
		_ = command.Wait() // a signal ends it
		close(ended)
	}()
	stop = func() string {
		_ = command.Process.Signal(syscall.SIGTERM)
		<-ended
		return command.Dir
	}
	b.Cleanup(func() { stop() })
	for {
		if conn, err := net.Dial("tcp", free.Addr().String()); err == nil {
			_ = conn.Close()
			return "http://" + free.Addr().String(), stop
		}
		select {
		case <-ended:
			b.Skipf("%s does not start", p.name)
		case <-time.After(20 * time.Millisecond):
		}
	}
}
