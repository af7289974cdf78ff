package proxy_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"github.com/tracewalk/tracewalk/ingest/source/proxy"
	"github.com/tracewalk/tracewalk/ingest/source/proxy/proxytest"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// toolRounds are, for each API, a question and then the same with a tool's result. STREAM stands for true or false.
var toolRounds = map[string]struct{ path, streamPath, first, second string }{
	"OpenAI chat": {
		path:  chatPath,
		first: `{"model":"gpt-4o","stream":STREAM,"stream_options":{"include_usage":true},"tools":[{}],"messages":[{"role":"user","content":"Weather?"}]}`,
		second: `{"model":"gpt-4o","stream":STREAM,"stream_options":{"include_usage":true},"tools":[{}],"messages":[{"role":"user","content":"Weather?"},
			{"role":"assistant","content":null,"tool_calls":[{"id":"call_000000000000000000000001","type":"function","function":{"name":"get_weather","arguments":"{\"city\": \"Oslo\"}"}}]},
			{"role":"tool","tool_call_id":"call_000000000000000000000001","content":"drizzle"}]}`,
	},
	"OpenAI Responses": {
		path:  "/v1/responses",
		first: `{"model":"gpt-4o","stream":STREAM,"instructions":"Be brief.","tools":[{}],"input":"Weather?"}`,
		second: `{"model":"gpt-4o","stream":STREAM,"instructions":"Be brief.","tools":[{}],"input":[{"role":"user","content":"Weather?"},
			{"type":"function_call","call_id":"call_000000000000000000000001","name":"get_weather","arguments":"{\"city\":\"Oslo\"}"},
			{"type":"function_call_output","call_id":"call_000000000000000000000001","output":"drizzle"}]}`,
	},
	"OpenAI Responses, kept by the server": {
		path:  "/v1/responses",
		first: `{"model":"gpt-4o","stream":STREAM,"tools":[{}],"input":"Weather?"}`,
		second: `{"model":"gpt-4o","stream":STREAM,"tools":[{}],"previous_response_id":"resp_000000000000000000000001",
			"input":[{"type":"function_call_output","call_id":"call_000000000000000000000001","output":"drizzle"}]}`,
	},
	"Anthropic": {
		path:  "/v1/messages",
		first: `{"model":"claude-sonnet-4-5","stream":STREAM,"system":"Be brief.","tools":[{}],"messages":[{"role":"user","content":"Weather?"}]}`,
		second: `{"model":"claude-sonnet-4-5","stream":STREAM,"system":"Be brief.","tools":[{}],"messages":[{"role":"user","content":"Weather?"},
			{"role":"assistant","content":[{"type":"tool_use","id":"toolu_000000000000000000000001","name":"get_weather","input":{"city":"Oslo"}}]},
			{"role":"user","content":[{"type":"tool_result","tool_use_id":"toolu_000000000000000000000001","content":"drizzle"}]}]}`,
	},
	"Gemini": {
		path:       "/v1beta/models/gemini-2.5-flash:generateContent",
		streamPath: "/v1beta/models/gemini-2.5-flash:streamGenerateContent?alt=sse",
		first:      `{"tools":[{}],"contents":[{"role":"user","parts":[{"text":"Weather?"}]}]}`,
		second: `{"tools":[{}],"contents":[{"role":"user","parts":[{"text":"Weather?"}]},
			{"role":"model","parts":[{"functionCall":{"name":"get_weather","args":{"city":"Oslo"}}}]},
			{"role":"user","parts":[{"functionResponse":{"name":"get_weather","response":{"output":"drizzle"}}}]}]}`,
	},
	"Ollama": {
		path:  "/api/chat",
		first: `{"model":"llama3.2","stream":STREAM,"tools":[{}],"messages":[{"role":"user","content":"Weather?"}]}`,
		second: `{"model":"llama3.2","stream":STREAM,"tools":[{}],"messages":[{"role":"user","content":"Weather?"},
			{"role":"assistant","content":"","tool_calls":[{"function":{"name":"get_weather","arguments":{"city":"Oslo"}}}]},
			{"role":"tool","tool_name":"get_weather","content":"drizzle"}]}`,
	},
}

func expectLedger(t *testing.T, snapshot *model.Snapshot, server *proxytest.Server) {
	t.Helper()
	got := snapshot.Totals()
	calls, input, output, cached := server.Totals()
	if fmt.Sprint(got.Calls, got.Input, got.Output, got.CacheRead) != fmt.Sprint(calls, input, output, cached) || got.Errors > 0 {
		t.Errorf("the totals are %+v, but the ledger has %d calls, %d in, %d out, %d cached", got, calls, input, output, cached)
	}
}

func gunzip(t *testing.T, packed string) string {
	unpacker, err := gzip.NewReader(strings.NewReader(packed))
	if err != nil {
		t.Fatal(err)
	}
	plain, _ := io.ReadAll(unpacker)
	return string(plain)
}

func TestEveryAPIGivesItsCallsAndTheToolBetween(t *testing.T) {
	for name, round := range toolRounds {
		for _, streamed := range []bool{false, true} {
			for _, encoding := range []string{"identity", "gzip"} {
				t.Run(fmt.Sprint(name, " streamed ", streamed, " ", encoding), func(t *testing.T) {
					server := proxytest.NewServer(t)
					r := start(t, run, server.URL)
					path := round.path
					if streamed && round.streamPath != "" {
						path = round.streamPath
					}
					for i, request := range []string{round.first, round.second} {
						request = strings.ReplaceAll(request, "STREAM", fmt.Sprint(streamed))
						_, answer := r.post(path, request, "Accept-Encoding", encoding)
						if encoding == "gzip" {
							answer = gunzip(t, answer)
						}
						if entry := server.Ledger()[i]; string(entry.Request) != request || string(entry.Response) != answer {
							t.Errorf("a body was changed:\n%s\n%s", entry.Request, answer)
						}
					}
					snapshot := r.finish(2)
					expectLedger(t, snapshot, server)
					expectToolRound(t, snapshot, streamed)
				})
			}
		}
	}
}

func expectToolRound(t *testing.T, snapshot *model.Snapshot, streamed bool) {
	if got := shape(snapshot); got != "run, agent 1, chat, get_weather, chat" {
		t.Fatal(got)
	}
	spans := spansOf(snapshot)
	asking, tool, answering := spans[2], spans[3], spans[4]
	if tool.Start() != asking.End() || tool.End() != answering.Start() {
		t.Error("the tool does not fill the gap between the calls")
	}
	if asking.Finish() != record.FinishToolCall || answering.Finish() != record.FinishStop || spans[0].Running() {
		t.Errorf("the calls finish with %v and %v; the root is running: %v", asking.Finish(), answering.Finish(), spans[0].Running())
	}
	for span, wanted := range map[model.Span][]string{asking: {"Weather?"}, tool: {"Oslo", "drizzle"}, answering: {proxytest.Answer}} {
		for _, text := range wanted {
			if detail := detailText(t, span); strings.Count(detail, text) != 1 {
				t.Errorf("%s should have %q once: %s", span.Name(), text, detail)
			}
		}
	}
	expectConversation(t, snapshot)
	if timed := asking.Measures()[field.TimeToFirstToken] != 0; timed != streamed {
		t.Errorf("it has a time to the first token: %v", timed)
	}
}

func expectConversation(t *testing.T, snapshot *model.Snapshot) {
	t.Helper()
	said, err := conversation.Read(t.Context(), []model.Trace{snapshot.Trace(0)})
	var roles []conversation.Role
	for _, entry := range said.Entries {
		if entry.Role != conversation.System {
			roles = append(roles, entry.Role)
		}
	}
	if got := fmt.Sprint(roles); err != nil || got != "[user tool_call tool_result assistant]" {
		t.Errorf("the conversation is %s, %v", got, err)
	}
}

func TestEmbeddingsAndBarePromptsAreCalls(t *testing.T) {
	server := proxytest.NewServer(t)
	r := start(t, run, server.URL)
	r.post("/v1/embeddings", `{"model":"text-embedding-3-small","input":["rain"]}`)
	r.post("/v1/embeddings", `{"model":"text-embedding-3-small","input":["rain"]}`)
	r.post("/api/embed", `{"model":"nomic-embed-text","input":"rain"}`)
	r.post("/api/generate", `{"model":"llama3.2","prompt":"Weather?"}`)
	snapshot := r.finish(4)
	expectLedger(t, snapshot, server)
	if got := shape(snapshot); got != "run, embedding, embedding, embedding, agent 1, chat" {
		t.Error(got)
	}
	root := spansOf(snapshot)[0]
	for _, call := range callsOf(snapshot) {
		if call.Start() < root.Start() || call.End() > root.End() {
			t.Errorf("%s is not within the time of the run", call.Name())
		}
	}
}

func TestLoadingAModelIsNoCall(t *testing.T) {
	r := start(t, run, serve(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"model":"llama3.2","response":"","done":true,"done_reason":"load"}`)
	}))
	r.post("/api/generate", `{"model":"llama3.2"}`)
	r.post("/api/chat", `{"model":"llama3.2","messages":[]}`)
	if got := shape(r.finish(0)); got != "" {
		t.Error(got)
	}
}

func TestEveryCompressionIsReadBothWays(t *testing.T) {
	for encoding, newPacker := range map[string]func(io.Writer) io.WriteCloser{
		"gzip":    func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) },
		"deflate": func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) },
		"br":      func(w io.Writer) io.WriteCloser { return brotli.NewWriter(w) },
		"zstd":    func(w io.Writer) io.WriteCloser { packer, _ := zstd.NewWriter(w); return packer },
	} {
		pack := func(text string) string {
			var packed bytes.Buffer
			packer := newPacker(&packed)
			fmt.Fprint(packer, text)
			_ = packer.Close()
			return packed.String()
		}
		r := start(t, run, serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", encoding)
			fmt.Fprint(w, pack(wholeAnswer))
		}))
		_, answer := r.post(chatPath, pack(hello), "Content-Encoding", encoding)
		call := callsOf(r.finish(1))[0]
		if answer != pack(wholeAnswer) || call.Usage().Tokens() != 107 || !strings.Contains(detailText(t, call), "Hello") {
			t.Errorf("%s: %q gave %+v", encoding, answer, call.Usage())
		}
	}
}

// The server waits for the client at each step, so a proxy that held a chunk back would hang.
func TestChunksPassAtOnceAndTheFirstTokenIsTimed(t *testing.T) {
	next := make(chan struct{})
	r := start(t, run, serve(t, func(w http.ResponseWriter, _ *http.Request) {
		for _, events := range []string{roleChunk, textChunk, lastChunks} {
			send(w, events)
			<-next
		}
	}))
	response := r.open(chatPath, streamedHello)
	defer response.Body.Close()
	var received []time.Time
	for _, events := range []string{roleChunk, textChunk, lastChunks} {
		receive(t, response, events)
		received = append(received, time.Now())
		time.Sleep(time.Millisecond)
		next <- struct{}{}
	}
	call := callsOf(r.finish(1))[0]
	seconds := call.Measures()[field.TimeToFirstToken].Seconds()
	firstToken := time.Unix(0, call.Start()+int64(seconds*1e9))
	if firstToken.Before(received[0]) || firstToken.After(received[1].Add(time.Millisecond/2)) {
		t.Errorf("the first token is at %v, and the chunks came at %v", firstToken, received)
	}
}

func TestManyStreamsAtOnceAreAllCounted(t *testing.T) {
	const streams = 200
	var begun, clients sync.WaitGroup
	begun.Add(streams)
	upstream := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		send(w, textChunk)
		begun.Done()
		begun.Wait()
		send(w, lastChunks)
	})
	// They all have one response id, and without a run each has a trace of its own.
	r := start(t, proxy.Options{}, upstream)
	for range streams {
		clients.Go(func() {
			if _, answer := r.post(chatPath, streamedHello); answer != textChunk+lastChunks {
				t.Errorf("got %q", answer)
			}
		})
	}
	clients.Wait()
	if got := r.finish(streams).Totals(); got.Calls != streams || got.Tokens() != 107*streams || got.Traces != streams || got.Errors != 0 {
		t.Errorf("%+v", got)
	}
}

func TestAToolThatReportsAnErrorFailed(t *testing.T) {
	round := toolRounds["Anthropic"]
	r := start(t, run, proxytest.NewServer(t).URL)
	edit := strings.NewReplacer("STREAM", "false", `"content":"drizzle"`, `"content":"no city","is_error":true`)
	r.post(round.path, edit.Replace(round.first))
	r.post(round.path, edit.Replace(round.second))
	if snapshot := r.finish(2); !spansOf(snapshot)[3].Failed() || snapshot.Totals().Errors != 1 {
		t.Errorf("%s: %+v", shape(snapshot), snapshot.Totals())
	}
}
