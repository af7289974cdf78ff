//go:build unix

package main

import (
	"bytes"
	"fmt"
	"net/http"
	"regexp"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/ptytest"
)

// BenchmarkSpanFlood sends the explorer 50,000 spans a second for a second a turn, with
// the recording on: -benchtime 60x is a minute. It fails if a span is lost.
func BenchmarkSpanFlood(b *testing.B) {
	const ticks, spansPerTick, spansPerTrace = 50, 1000, 25
	term := ptytest.Start(b, explorerIn(b.TempDir(), "--listen", "--grpc-port", "0", "--http-port", "0"), 120, 40)
	ports := regexp.MustCompile(`:\d+\D+:(\d+)`)
	term.WaitUntil("the ports", func() bool { return ports.MatchString(term.Screen()) })
	address := "http://127.0.0.1:" + ports.FindStringSubmatch(term.Screen())[1] + "/v1/traces"

	spans := 0
	send := func() {
		body, now := []byte(`{"resourceSpans":[{"scopeSpans":[{"spans":[`), time.Now().UnixNano()
		for range spansPerTick {
			body = fmt.Appendf(body, `{"traceId":"%032x","spanId":"%016x","name":"chat gpt-4o","startTimeUnixNano":"%d","endTimeUnixNano":"%d",`+
				`"attributes":[{"key":"gen_ai.usage.input_tokens","value":{"intValue":%d}}]},`, 1+spans/spansPerTrace, 1+spans, now-1e9, now, 1000+spans%997)
			spans++
		}
		response, err := http.Post(address, "application/json", bytes.NewReader(append(body[:len(body)-1], "]}]}]}"...)))
		if err != nil {
			b.Fatal(err)
		}
		_ = response.Body.Close()
		if response.StatusCode != http.StatusOK {
			b.Fatal(response.Status)
		}
	}
	send()
	term.Type("3")
	term.WaitFor("gpt-4o")
	began, stop, pressed := time.Now(), make(chan struct{}), make(chan []time.Duration)
	go func() { pressed <- pressUntil(term, stop) }()
	for b.Loop() {
		for range ticks {
			send()
			time.Sleep(time.Until(began.Add(time.Duration(spans-spansPerTick) * time.Second / (ticks * spansPerTick))))
		}
	}
	b.ReportMetric(float64(spans-spansPerTick)/time.Since(began).Seconds(), "spans/s")
	close(stop)
	reportTimes(b, "key", <-pressed)
	term.Type("1")
	term.WaitFor(wording.Count(spans) + " calls")
}
