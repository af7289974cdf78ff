//go:build linux

package main

import (
	"bytes"
	"encoding/base64"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/ptytest"
)

// Run these with -benchtime 1x.

var memoryScale = flag.Float64("memory-scale", 1, "the share of their full size that the inputs of the memory benchmarks have")

func scaled(size int) int { return int(float64(size) * *memoryScale) }

// reportUsage reports what a finished command took, and returns its peak memory in MiB.
func reportUsage(b *testing.B, command *exec.Cmd) float64 {
	state := command.ProcessState
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	b.ReportMetric(peak, "peak-MiB")
	b.ReportMetric((state.UserTime() + state.SystemTime()).Seconds(), "cpu-s")
	return peak
}

func writePrompts(w io.Writer, count int) error {
	random := rand.NewChaCha8([32]byte{})
	prompt := make([]byte, 75_000) // 100 KB in base64
	for i := range count {
		_, _ = random.Read(prompt)
		const format = `{"trace_id":"t%d","span_id":"s","model":"gpt-4o","input_tokens":5,"output_tokens":1,"prompt":"%s"}` + "\n"
		if _, err := fmt.Fprintf(w, format, i, base64.StdEncoding.EncodeToString(prompt)); err != nil {
			return err
		}
	}
	return nil
}

type lineCounter int

func (c *lineCounter) Write(p []byte) (int, error) {
	*c += lineCounter(bytes.Count(p, []byte("\n")))
	return len(p), nil
}

// BenchmarkTailMemory fails if tail takes 300 MiB, or prints any call but once.
func BenchmarkTailMemory(b *testing.B) {
	rows := scaled(40_000_000)
	for _, input := range []struct {
		name  string
		calls int
		write func(w io.Writer, calls int) error
	}{
		{"prompts", scaled(11_000), writePrompts},
		{"one-run", rows, func(w io.Writer, calls int) error { return writeRows(w, calls, calls) }},
		{"many-runs", rows, func(w io.Writer, calls int) error { return writeRows(w, calls, 20) }},
	} {
		b.Run(input.name, func(b *testing.B) {
			for b.Loop() {
				command := explorerIn(b.TempDir(), "tail", "-n", "all")
				reader, writer := io.Pipe()
				go func() { writer.CloseWithError(input.write(writer, input.calls)) }()
				var lines lineCounter
				command.Stdin, command.Stdout = reader, &lines
				if err := command.Run(); err != nil {
					b.Fatal(err)
				}
				if peak := reportUsage(b, command); peak >= 300 || int(lines) != input.calls {
					b.Errorf("%d lines for %d calls, in %.0f MiB", lines, input.calls, peak)
				}
			}
		})
	}
}

func underUlimit(folder, arguments string) *exec.Cmd {
	command := exec.Command("sh", "-c", "ulimit -d 500000 && exec tracewalk "+arguments)
	command.Dir, command.Env = folder, explorerIn(folder).Env
	return command
}

// BenchmarkUnderUlimit gives six million rows to a process that may have 500 MB.
func BenchmarkUnderUlimit(b *testing.B) {
	rows := scaled(6_000_000)
	folder := folderWithRows(b, rows, rows)
	for _, cores := range []string{"2", "64"} {
		b.Run("stats-on-"+cores+"-cores", func(b *testing.B) {
			for b.Loop() {
				command := underUlimit(folder, "stats usage.csv")
				command.Env = append(command.Env, "GOMAXPROCS="+cores)
				output, err := command.CombinedOutput()
				isCleanRefusal := command.ProcessState.ExitCode() == exitUsage && bytes.Count(output, []byte("\n")) == 1
				if err != nil && !isCleanRefusal {
					b.Errorf("%v: %.500s", err, output)
				}
				reportUsage(b, command)
			}
		})
	}
	b.Run("explorer", func(b *testing.B) {
		for b.Loop() {
			command := underUlimit(folder, "usage.csv")
			term := ptytest.Start(b, command, 160, 30)
			deadline := time.Now().Add(5 * time.Minute)
			for !strings.Contains(term.Screen(), "● following") && time.Now().Before(deadline) {
				time.Sleep(100 * time.Millisecond)
			}
			term.Type("4")
			term.WaitFor(wording.Count(rows), "(dropped)")
			term.Type("q")
			if status := term.Wait(); status != 0 {
				b.Errorf("exit status %d", status)
			}
			reportUsage(b, command)
		}
	})
}
