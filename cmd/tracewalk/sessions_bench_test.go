package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/tools/bench/workload"
)

// BenchmarkStatusLine times the whole program on a month of 150,000 calls, of which the
// last day has 5,000. It should take under 50 ms, with an archive or without.
func BenchmarkStatusLine(b *testing.B) {
	home := b.TempDir()
	if _, err := workload.WriteHistory(filepath.Join(home, ".claude"), 150_000, 30, time.Now()); err != nil {
		b.Fatal(err)
	}
	run := func(b *testing.B, args ...string) (string, time.Duration) {
		command := exec.Command("tracewalk", args...)
		command.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
		output, err := command.CombinedOutput()
		if err != nil {
			b.Fatalf("%v: %s", err, output)
		}
		return string(output), command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	}
	timeLine := func(b *testing.B) {
		var cpu time.Duration
		for b.Loop() {
			line, took := run(b, "sessions", "--line")
			if !strings.Contains(line, "spend, not quota") {
				b.Fatal("the line lacks the window: ", line)
			}
			cpu += took
		}
		b.ReportMetric(cpu.Seconds()*1000/float64(b.N), "cpu-ms/op")
	}
	b.Run("logs", timeLine)
	run(b, "archive")
	b.Run("archived", timeLine)
}
