package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/ingest/source/receiver"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/redact"
)

// The markers. A masked id keeps two characters, so the text is planted after two others.
const (
	marker       = "zqmarker"
	numberMarker = 7391846502
	shortMarker  = 73918.25
)

type object = map[string]any

// planter makes traces with a marker in every place that is not safe.
type planter struct{ *rand.Rand }

var privateKeys = strings.Fields(`prompt input_messages gen_ai.input.messages gen_ai.output.messages gen_ai.system_instructions
	input.value output.value llm.input_messages.0.message.content gen_ai.prompt.0.content retrieval.documents.0.document.content
	gen_ai.tool.call.arguments tool_result response_data ai.prompt.messages user_email user.email client.address api_key phone
	user_id user.id enduser.id customer.name error.message exception.message exception.stacktrace status.message logfire.msg
	project server.address base_url url.full db.statement host.name process.command_line note x.y.z cwd title description`)

// unknownKeys look harmless, but are not known to be.
var unknownKeys = strings.Fields(`national_id wa_id order.id patient_ids age income credit_score children_count metadata.total`)

func pick[T any](p planter, choices ...T) T { return choices[p.IntN(len(choices))] }

func (p planter) text() string {
	return pick(p, "xx"+marker, "my "+marker+" is secret", "xx"+marker+"@example.com", "/home/"+marker+"/a.txt",
		"https://"+marker+".example/v1", `{"role":"user","content":"`+marker+`"}`, "line\n"+marker)
}

// name returns a name, an id or a model with something private inside it.
func (p planter) name() string {
	return pick(p, marker+"@example.com", "mail to "+marker+"@example.com", "GET /find?q="+marker, "https://me:"+marker+"@example.com/v1",
		"/home/"+marker+"/llama.gguf", "load /Users/"+marker, `C:\Users\`+marker+`\llama.gguf`)
}

// prose returns what a program may write under a key that is promoted to a name.
func (p planter) prose() any {
	return pick[any](p, "export KEY="+marker+" && run", "search for "+marker, "invoke_agent the "+marker+" one",
		"execute_tool q="+marker, marker+"@example.com", numberMarker)
}

func (p planter) dataKey() string {
	return pick(p, marker+"@example.com", "Dear "+marker, "/home/"+marker, fmt.Sprint(numberMarker))
}

func (p planter) value(depth int) any {
	switch p.IntN(8 - 2*depth) {
	case 4:
		return []any{p.value(depth + 1), p.text()}
	case 5:
		return object{pick(p, "text", "label", "detail"): p.value(depth + 1)}
	case 6:
		return object{p.dataKey(): pick[any](p, 1, true, "ok", object{"count": 2, "id": "a1"})}
	case 7:
		return numberMarker
	}
	return p.text()
}

// attributes adds private values to safe ones.
func (p planter) attributes(safe object) object {
	for range 6 {
		safe[pick(p, privateKeys...)] = p.value(0)
	}
	safe[pick(p, unknownKeys...)] = pick[any](p, shortMarker, fmt.Sprint("id-", shortMarker), []any{marker + "-1", marker + "-2"})
	safe[marker+pick(p, "", "_positive", "_count", "_score", "_id")] = pick[any](p, true, 47)
	safe[pick(p, "", "votes.")+p.dataKey()] = pick[any](p, 1, true)
	return safe
}

// step returns the attributes of a cut-off call or, for an even number, a failed tool.
func (p planter) step(n int) object {
	if n%2 == 0 {
		return p.attributes(object{"gen_ai.tool.name": p.name(), "session.id": p.name(), "tool_args": object{"q": marker}, "error.type": pick(p, "Timeout", "no "+marker+" here")})
	}
	return p.attributes(object{
		"gen_ai.request.model": p.name(), "gen_ai.agent.name": p.name(), "gen_ai.provider.name": p.name(), "run_id": p.name(),
		"gen_ai.response.id": p.name(), "service.name": p.name(), marker + "@example.com_out_tokens": 5,
		"gen_ai.usage.input_tokens": 10 * n, "finish_reason": "length",
	})
}

func anyValue(value any) object {
	switch value := value.(type) {
	case object:
		return object{"kvlistValue": object{"values": keyValues(value)}}
	case []any:
		return object{"arrayValue": object{"values": []any{anyValue(value[0]), anyValue(value[1])}}}
	case int:
		return object{"intValue": value}
	case float64:
		return object{"doubleValue": value}
	case bool:
		return object{"boolValue": value}
	}
	return object{"stringValue": value}
}

func keyValues(attributes object) (list []object) {
	for _, key := range slices.Sorted(maps.Keys(attributes)) {
		list = append(list, object{"key": key, "value": anyValue(attributes[key])})
	}
	return list
}

const plantedTrace = "5b8efff798038103d269b633813fc60c"

func plantedID(n int) string { return fmt.Sprintf("%016x", n) }

func (p planter) otlp(n int) any {
	private := func() []object {
		return append(keyValues(p.attributes(object{"name": p.text()})), object{"key": "size", "value": object{"intValue": marker}})
	}
	resource, scope := object{"attributes": private()}, object{"name": "lib", "attributes": private()}
	span := object{
		"traceId": plantedTrace, "spanId": plantedID(n), "parentSpanId": plantedID(n / 2), "name": p.name(), "traceState": "a=" + marker,
		"startTimeUnixNano": int64(179e16) + int64(n), "endTimeUnixNano": int64(1791e15), "attributes": keyValues(p.step(n)),
		"status": object{"code": 2 - n%2, "message": p.text()},
		"events": []object{{"name": pick(p, "exception", "gen_ai.choice", "said "+marker, "/home/"+marker), "attributes": private()}},
		"links":  []object{{"traceId": plantedTrace, "spanId": plantedID(1), "attributes": private()}},
	}
	log := object{
		"traceId": plantedTrace, "spanId": plantedID(pick(p, 0, n, 99)), "body": anyValue(p.value(0)), "attributes": private(),
		"eventName": pick(p, "", "gen_ai.user.message", "claude_code.user_prompt", "said "+marker), "severityText": "my " + marker,
	}
	return object{
		"resourceSpans": []object{{"resource": resource, "scopeSpans": []object{{"scope": scope, "spans": []object{span}}}}},
		"resourceLogs":  []object{{"resource": resource, "scopeLogs": []object{{"scope": scope, "logRecords": []object{log}}}}},
	}
}

func (p planter) flat(n int) any {
	line := p.step(n)
	line["trace_id"], line["span_id"], line["parent_id"], line["name"] = "t", plantedID(n), plantedID(n/2), "step"
	line["action"], line["metadata"], line[pick(p, "error", "message")] = p.text(), p.attributes(object{}), p.value(0)
	return line
}

// promoted returns a flat line that has no name, so that one is taken from another key.
func (p planter) promoted(n int) any {
	line := p.step(n)
	delete(line, "gen_ai.tool.name")
	line["kind"] = pick(p, "", "tool", "agent")
	line["trace_id"] = marker + "@example.com"
	line[pick(p, "action", "event", "op", "stage")] = p.prose()
	line[pick(p, "id", "span_id")] = fmt.Sprint("/home/", marker, "/", n)
	return line
}

func (p planter) jaeger(n int) any {
	tags := func(attributes object) (list []object) {
		for _, key := range slices.Sorted(maps.Keys(attributes)) {
			list = append(list, object{"key": key, "value": attributes[key]})
		}
		return list
	}
	return object{
		"traceID": plantedTrace, "processes": object{"p1": object{"serviceName": "shop", "tags": tags(p.attributes(object{}))}},
		"spans": []object{{
			"traceID": plantedTrace, "spanID": plantedID(n), "operationName": p.name(), "processID": "p1", "startTime": int64(179e13), "duration": 5,
			"tags": tags(p.step(n)), "warnings": []string{p.text()}, "logs": []object{{"fields": tags(p.attributes(object{"event": "said " + marker}))}},
		}},
	}
}

func (p planter) claudeCode(n int) any {
	line := object{
		"uuid": plantedID(n), "parentUuid": plantedID(n - 1), "sessionId": "s", "cwd": "/home/" + marker, "gitBranch": marker,
		"timestamp": fmt.Sprintf("2026-10-05T14:03:%02dZ", n), "version": "2.0.1", "isSidechain": false, "type": "user",
	}
	use := fmt.Sprint("toolu_", n/2)
	switch {
	case n == 1:
		line["message"] = object{"role": "user", "content": p.text()}
	case n%2 == 0:
		line["type"], line["message"] = "assistant", object{
			"id": fmt.Sprint("msg_", n), "role": "assistant", "model": "claude-sonnet-4-5", "usage": object{"input_tokens": 5, "output_tokens": 1},
			"content": []object{{"type": "tool_use", "id": use, "name": "Bash", "input": p.attributes(object{"command": p.text()})}},
		}
	default:
		line["message"] = object{"role": "user", "content": []object{{"type": "tool_result", "tool_use_id": use, "is_error": true, "content": p.text()}}}
	}
	return line
}

func plantedLines(record func(int) any) (lines []byte) {
	for n := 1; n <= 9; n++ {
		line, _ := json.Marshal(record(n))
		lines = append(append(lines, line...), '\n')
	}
	return lines
}

func expectNoMarker(t *testing.T, where, text string) {
	t.Helper()
	for _, planted := range []string{marker, fmt.Sprint(numberMarker), fmt.Sprint(shortMarker)} {
		if at := strings.Index(text, planted); at >= 0 {
			t.Errorf("%s leaks: …%s…", where, text[max(at-150, 0):min(at+40, len(text))])
		}
	}
	if text == "" {
		t.Errorf("%s is empty", where)
	}
}

// neededArguments are those that a command cannot do without, or that make it say more. Any
// other command is given just the input.
var neededArguments = map[string][]string{
	"redact": {"IN", "IN --where is:error"},
	"stats":  {"IN", "IN --by name,agent,user,tool,model", "IN --by trace,span,run,session,service,provider"},
	"diff":   {"IN IN"},
	"check":  {"IN --rule error_rate<1% --rule max(cost)<0.001"},
	"tail":   {"- -n all"},
}

// passedOn lists each command that takes an input, in each of its forms that is made to be passed on.
func passedOn() (commands []string) {
	for _, command := range newRootCommand().Commands() {
		var flags []string
		for form := report.Text + 1; form < report.FormCount; form++ {
			if command.Flags().Lookup(formFlag(form)) != nil {
				flags = append(flags, " --"+formFlag(form))
			}
		}
		if command.Name() == "redact" {
			flags = append(flags, "")
		}
		if !strings.Contains(command.Use, "INPUT") {
			continue
		}
		variants := neededArguments[command.Name()]
		if variants == nil {
			variants = []string{"IN"}
		}
		for _, arguments := range variants {
			for _, flag := range flags {
				commands = append(commands, command.Name()+" "+arguments+flag)
			}
		}
	}
	return append(commands, "stats IN --json --charts")
}

// notesOn returns what y copies for each span of an input.
func notesOn(t *testing.T, input string) string {
	var notes strings.Builder
	for trace := range ingesttest.Paths(t, input).Snapshot.Traces() {
		for span := range trace.Spans() {
			notes.WriteString(report.Ticket(t.Context(), span, privacy.Policy{}))
		}
	}
	return notes.String()
}

func outputOf(command, input string) (stdout, stderr string) {
	var out, warnings bytes.Buffer
	root := newRootCommand()
	root.SetArgs(strings.Fields(strings.ReplaceAll(command, "IN", input)))
	piped, _ := os.ReadFile(input)
	root.SetIn(bytes.NewReader(piped))
	root.SetOut(&out)
	root.SetErr(&warnings)
	_ = root.Execute() // a broken rule is an error, and any other leaves no output
	return out.String(), warnings.String()
}

func TestNothingPrivateIsPassedOn(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	for seed := range uint64(5) {
		p := func() planter { return planter{rand.New(rand.NewPCG(seed, 1))} }
		for name, record := range map[string]func(int) any{"otlp": p().otlp, "flat": p().flat, "promoted": p().promoted, "jaeger": p().jaeger, "claude": p().claudeCode} {
			if err := os.WriteFile(name, plantedLines(record), 0o600); err != nil {
				t.Fatal(err)
			}
			for _, command := range passedOn() {
				out, _ := outputOf(command, name)
				expectNoMarker(t, fmt.Sprint(command, " of ", name, ", seed ", seed), out)
			}
			expectNoMarker(t, fmt.Sprint("the notes on ", name, ", seed ", seed), notesOn(t, name))
			if out, _ := outputOf("redact IN --content", name); !strings.Contains(out, marker) {
				t.Errorf("--content lets nothing of %s through", name)
			}
		}
	}
}

func TestTheSecretsOfAURLAreNeverPrinted(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("TRACEWALK_TOKEN", marker)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") == marker {
			fmt.Fprint(w, `{"span_id":"a","name":"ask","in_tokens":5,"error":"x"}`+"\n{\"broken\n")
		}
	}))
	defer server.Close()
	address := strings.Replace(server.URL, "//", "//me:"+marker+"@", 1) + "/day.jsonl?key=" + marker
	for _, command := range append([]string{"IN", "tree IN", "why IN", "stats IN", "diff IN IN", "check IN --rule error_rate<1%"}, passedOn()...) {
		if !strings.Contains(command, "IN") {
			continue
		}
		out, warnings := outputOf(command+" --header X-Key:"+marker, address)
		expectNoMarker(t, command, out+warnings)
		if !strings.Contains(warnings, server.URL+"/day.jsonl:2") {
			t.Errorf("%s warned: %s", command, warnings)
		}
	}
}

func TestNothingPrivateIsRecorded(t *testing.T) {
	recording := redact.RecordIn(filepath.Join(t.TempDir(), "state"), privacy.Policy{})
	source, err := receiver.Listen(receiver.Options{Host: receiver.Loopback, Recorder: recording})
	if err != nil {
		t.Fatal(err)
	}
	session := ingest.Start(context.Background(), pipeline.Options{Follow: true}, source)
	_, port := source.Ports()
	for seed := range uint64(30) {
		for line := range bytes.Lines(plantedLines(planter{rand.New(rand.NewPCG(seed, 2))}.otlp)) {
			response, err := http.Post(fmt.Sprintf("http://127.0.0.1:%d/v1/traces", port), "application/json", bytes.NewReader(line))
			if err != nil || response.Body.Close() != nil || response.StatusCode != http.StatusOK {
				t.Fatal(response, err)
			}
		}
	}
	session.Close()
	path, _ := recording.Close()
	kept, _ := os.ReadFile(path)
	expectNoMarker(t, "the recording", string(kept))
}
