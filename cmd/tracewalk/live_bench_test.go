//go:build unix

package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/ptytest"
)

// These run the real program in a pseudo-terminal, so their times include the
// terminal's frame and a wait of up to 2 ms to notice it.

func reportTimes(b *testing.B, name string, times []time.Duration) {
	slices.Sort(times)
	for unit, share := range map[string]int{"p50": 50, "p99": 99, "max": 100} {
		b.ReportMetric(wording.Milliseconds(times[(len(times)-1)*share/100]), name+"-"+unit+"-ms")
	}
}

func openLedger(b *testing.B) (term *ptytest.Terminal, path string) {
	path = filepath.Join(b.TempDir(), "usage.csv")
	appendTo(b, path, usageHeader+usageRow("r", "planner", 1))
	term = ptytest.Start(b, explorerIn(filepath.Dir(path), path), 120, 40)
	term.WaitFor("1 call")
	return term, path
}

func BenchmarkAppendToScreen(b *testing.B) {
	term, path := openLedger(b)
	var times []time.Duration
	for calls := 2; b.Loop(); calls++ {
		time.Sleep(time.Duration(20+calls%17) * time.Millisecond) // to any point of a frame
		began := time.Now()
		appendTo(b, path, usageRow("r", "planner", calls))
		term.WaitFor("r · " + wording.Count(calls) + " calls")
		times = append(times, time.Since(began))
	}
	reportTimes(b, "row", times)
}

// BenchmarkRowFlood appends 100,000 rows a second for a second a turn: -benchtime 60x
// is a minute. It fails if a row is lost.
func BenchmarkRowFlood(b *testing.B) {
	const ticks, rowsPerTick, rowsPerRun = 50, 2000, 40
	term, path := openLedger(b)
	rows, began := 1, time.Now()
	stop, pressed := make(chan struct{}), make(chan []time.Duration)
	go func() { pressed <- pressUntil(term, stop) }()
	for b.Loop() {
		for range ticks {
			var text []byte
			now := time.Now().Format(time.RFC3339)
			for range rowsPerTick {
				text = fmt.Appendf(text, "%s,run-%d,agent-%d,gpt-4o,%d,%d,1.5\n", now, rows/rowsPerRun, rows%3, 1000+rows%997, 50+rows%89)
				rows++
			}
			appendTo(b, path, string(text))
			time.Sleep(time.Until(began.Add(time.Duration(rows) * time.Second / (ticks * rowsPerTick))))
		}
	}
	written := time.Now()
	close(stop)
	reportTimes(b, "key", <-pressed)
	appendTo(b, path, usageRow("last", "planner", 1))
	term.WaitFor("last · 1 call")
	b.ReportMetric(wording.Milliseconds(time.Since(written)), "behind-ms")
	b.ReportMetric(float64(rows)/written.Sub(began).Seconds(), "rows/s")
	term.Type("\tj")
	term.WaitFor("All runs · " + wording.Count(rows+1) + " calls")
}

// pressUntil pauses and resumes the feed, and times each key to the screen.
func pressUntil(term *ptytest.Terminal, stop <-chan struct{}) (times []time.Duration) {
	for paused := false; ; {
		select {
		case <-stop:
			if !paused {
				return times
			}
		case <-time.After(103 * time.Millisecond):
		}
		began := time.Now()
		term.Type("f")
		paused = !paused
		for time.Since(began) < time.Minute && strings.Contains(term.Screen(), "paused") != paused {
			time.Sleep(2 * time.Millisecond)
		}
		times = append(times, time.Since(began))
	}
}

// BenchmarkFirstFrame opens a million spans, and times the first frame, the first
// traces and the end of the load.
func BenchmarkFirstFrame(b *testing.B) {
	path := filepath.Join(b.TempDir(), "spans.jsonl")
	var text []byte
	for i := range 1_000_000 {
		text = fmt.Appendf(text, `{"trace_id":"%032x","span_id":"%016x","name":"answer","model":"gpt-4o","input_tokens":%d}`+"\n", 1+i/25, 1+i, 1000+i%997)
	}
	appendTo(b, path, string(text))
	marks := []struct{ name, text string }{{"frame", "tracewalk"}, {"traces", "answer"}, {"loaded", "40,000 traces"}}
	times := make([][]time.Duration, len(marks))
	for b.Loop() {
		began := time.Now()
		term := ptytest.Start(b, explorerIn(filepath.Dir(path), path), 120, 40)
		for i, mark := range marks {
			term.WaitFor(mark.text)
			times[i] = append(times[i], time.Since(began))
		}
		term.Type("q")
		term.Wait()
	}
	for i, mark := range marks {
		reportTimes(b, mark.name, times[i])
	}
}
