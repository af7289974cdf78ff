package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"time"
)

const (
	agentKey      = "sk-0123456789"
	agentQuestion = "Do I need an umbrella"
)

// testAgent is a program for run to run. It holds a chat with the server at OPENAI_BASE_URL,
// and exits with 1 at the first error.
func testAgent() {
	flags := flag.NewFlagSet("test-agent", flag.ExitOnError)
	calls := flags.Int("calls", 1, "how many calls to make")
	model := flags.String("model", "gpt-4o", "the model to call")
	stream := flags.Bool("stream", false, "stream, without asking for the counts")
	spans := flags.String("spans", "", "send a span for each call, with-ids or without-ids")
	wait := flags.Bool("wait", false, "wait for a signal at the end")
	_ = flags.Parse(os.Args[1:])

	messages := []any{object{"role": "user", "content": agentQuestion}}
	for i := range *calls {
		var reply agentReply
		began := time.Now()
		request := object{"model": *model, "messages": messages, "tools": []object{{}}, "stream": *stream}
		_ = json.Unmarshal(agentPost(os.Getenv("OPENAI_BASE_URL")+"/chat/completions", request), &reply)
		if *spans == "without-ids" {
			reply.ID = ""
		}
		if *spans != "" {
			agentPost(os.Getenv("OTEL_EXPORTER_OTLP_ENDPOINT")+"/v1/traces", reply.span(i+1, began))
		}
		for _, choice := range reply.Choices {
			next := object{"role": "user", "content": "And tomorrow?"}
			if choice.Message["tool_calls"] != nil {
				next = object{"role": "tool", "content": "drizzle"}
			}
			messages = append(messages, choice.Message, next)
		}
	}
	if *wait {
		fmt.Println("waiting")
		time.Sleep(time.Minute)
	}
}

type agentReply struct {
	ID      string
	Choices []struct{ Message object }
	Usage   struct {
		Input  int `json:"prompt_tokens"`
		Output int `json:"completion_tokens"`
	}
}

func (r agentReply) span(id int, began time.Time) object {
	attributes := keyValues(object{"gen_ai.response.id": r.ID, "input_tokens": fmt.Sprint(r.Usage.Input), "output_tokens": fmt.Sprint(r.Usage.Output)})
	span := object{
		"traceId": plantedTrace, "spanId": plantedID(id), "name": "its own span", "attributes": attributes,
		"startTimeUnixNano": began.UnixNano(), "endTimeUnixNano": time.Now().UnixNano(),
	}
	return object{"resourceSpans": []object{{"scopeSpans": []object{{"spans": []object{span}}}}}}
}

func agentPost(url string, body object) []byte {
	encoded, _ := json.Marshal(body)
	request, _ := http.NewRequest(http.MethodPost, url, bytes.NewReader(encoded))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+agentKey)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		log.Fatal(err)
	}
	answer, _ := io.ReadAll(response.Body)
	_ = response.Body.Close()
	if response.StatusCode != http.StatusOK {
		log.Fatalf("%d %s", response.StatusCode, answer)
	}
	return answer
}
