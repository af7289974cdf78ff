// Package promptfoo reads the results of a promptfoo evaluation.
package promptfoo

import (
	"strconv"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Format is an evaluation's summary with its results, or one result. Each result is a
// trace: the test, with the call to the provider and any call that graded it.
var Format = &reader.Format{
	Name:   "promptfoo",
	Keys:   []string{"stats", "latencyMs"},
	Match:  func(v *fastjson.Value) bool { return isResult(v) || isResult(v.Get("results", "0")) },
	Decode: decode,
}

func isResult(v *fastjson.Value) bool {
	return v.Exists("success") && v.Exists("provider", "id") && (v.Exists("testIdx") || v.Exists("namedScores"))
}

func decode(b *reader.Batch, v *fastjson.Value) {
	if isResult(v) {
		decodeResult(b, v, 0, 0)
		return
	}
	start := b.Time(v.Get("timestamp"), 0)
	for i, result := range v.GetArray("results") {
		decodeResult(b, result, start, i)
	}
}

// The ids of the spans in a result's trace.
const (
	testID record.ID = iota + 1
	callID
	gradingID
)

// failedByError is the "failureReason" of a test that could not run.
const failedByError = 2

// decodeResult reads the result at an index of an evaluation. Results have no time of
// their own, so each begins at the evaluation's start.
func decodeResult(b *reader.Batch, result *fastjson.Value, start int64, index int) {
	id := jsontree.String(result, "id")
	var flags record.Flags
	if id == "" {
		flags = record.HashedTrace
		key := record.KeyOf(b.Value(result).Text).With(uint64(start), uint64(index))
		id = strconv.FormatUint(uint64(key), 16)
	}
	begin := func(span, parent record.ID, kind record.Kind) *reader.Builder {
		s := b.Span()
		s.Trace = b.TraceID(id)
		s.ID = span
		s.Parent = parent
		s.Kind = kind
		s.Flags = flags
		s.Start = start
		return s
	}
	latency, _ := scalar.Duration(b.Value(result.Get("latencyMs")).Text, time.Millisecond)
	message := jsontree.String(result, "error")
	// A failed assertion also leaves its reason in "error". Older results do not say which it was.
	grading := jsontree.First(result, "gradingResult")
	callFailed := result.GetInt("failureReason") == failedByError || message != "" && grading == nil

	s := begin(testID, 0, record.KindWorkflow)
	s.Name = b.Symbol("test")
	s.SetJSON(field.Title, result.Get("testCase", "description"))
	s.SetDuration(latency)
	s.DetailJSON("score", result.Get("score"))
	if !result.GetBool("success") && !callFailed {
		s.Set(field.ErrorType, reader.Text("assertion_failed"))
		s.DetailJSON(reader.ErrorKey, grading.Get("reason"))
	}
	if !callFailed {
		addScores(s, result)
	}
	s.Done()

	s = begin(callID, testID, record.KindChat)
	s.SetDuration(latency)
	if callFailed {
		s.Status(true, message)
	}
	readCall(s, result)
	s.Done()

	if usage := grading.Get("tokensUsed"); usage.GetInt("prompt") > 0 {
		s = begin(gradingID, testID, record.KindChat)
		s.Name = b.Symbol("grading")
		setUsage(s, usage)
		s.Done()
	}
}

// addScores gives a test its overall score and its named ones. They are bare numbers, since a
// failed assertion already fails the test's span.
func addScores(s *reader.Builder, result *fastjson.Value) {
	add := func(name string, v *fastjson.Value, comment string) {
		if value := reader.Scalar(v); value != "" {
			s.AddScore(reader.Score{Name: name, Value: value, Comment: comment})
		}
	}
	add("overall", result.Get("score"), jsontree.String(result, "gradingResult", "reason"))
	result.GetObject("namedScores").Visit(func(name []byte, v *fastjson.Value) { add(string(name), v, "") })
}

func readCall(s *reader.Builder, result *fastjson.Value) {
	response := result.Get("response")
	s.DetailMessage(reader.InputKey, "user", result.Get("prompt", "raw"))
	s.DetailMessage(reader.OutputKey, "assistant", response.Get("output"))
	if response.GetBool("cached") {
		s.Kind = record.KindNone
		s.Set(field.Name, reader.Text("cached reply")) // from promptfoo's own cache, so nothing was spent
		return
	}
	provider, model := splitProvider(jsontree.String(result, "provider", "id"))
	s.Set(field.Provider, reader.Text(provider))
	s.Set(field.Model, reader.Text(model))
	s.SetJSON(field.Finish, response.Get("finishReason"))
	s.SetJSON(field.Cost, result.Get("cost"))
	setUsage(s, response.Get("tokenUsage"))
}

func setUsage(s *reader.Builder, usage *fastjson.Value) {
	details := usage.Get("completionDetails")
	s.SetJSON(field.InputTokens, usage.Get("prompt"))
	s.SetJSON(field.OutputTokens, usage.Get("completion"))
	s.SetJSON(field.TotalTokens, usage.Get("total"))
	s.SetJSON(field.CacheRead, details.Get("cacheReadInputTokens"))
	s.SetJSON(field.CacheWrite, details.Get("cacheCreationInputTokens"))
	s.SetJSON(field.Reasoning, details.Get("reasoning"))
}

// splitProvider reads an id such as "openai:chat:gpt-4o" or "ollama:llama3:8b". It returns
// empty texts for the user's own script or address, which names no model.
func splitProvider(id string) (provider, model string) {
	provider, model, _ = strings.Cut(id, ":")
	switch provider {
	case "file", "http", "https", "ws", "wss", "webhook", "exec", "python", "golang", "ruby":
		return "", ""
	}
	switch api, rest, _ := strings.Cut(model, ":"); api {
	case "chat", "completion", "responses", "messages", "converse", "embedding", "embeddings":
		model = rest
	}
	return provider, model
}
