package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/ptytest"
)

// cpuTime is how long a process's threads have run.
func cpuTime(pid int) (sum time.Duration) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	for _, thread := range threads {
		var ran int64
		text, _ := os.ReadFile(thread)
		_, _ = fmt.Sscan(string(text), &ran)
		sum += time.Duration(ran)
	}
	return sum
}

// BenchmarkIdle leaves the explorer alone in Live for a second a turn, just after a
// call, which is when the charts still move with the clock.
func BenchmarkIdle(b *testing.B) {
	for _, files := range []int{1, 10_000} {
		b.Run(fmt.Sprint(files, " files"), func(b *testing.B) {
			folder := b.TempDir()
			for i := range files {
				appendTo(b, filepath.Join(folder, fmt.Sprint(i, ".csv")), usageHeader+usageRow("r", "planner", i+1))
			}
			command, began := explorerIn(folder, "."), time.Now()
			ptytest.Start(b, command, 120, 40).WaitFor("r · " + wording.Plural(files, "call"))
			loaded := time.Since(began)
			time.Sleep(3 * time.Second) // a new folder is listed once more
			before := cpuTime(command.Process.Pid)
			for b.Loop() {
				time.Sleep(time.Second)
			}
			open, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", command.Process.Pid))
			b.ReportMetric(100*float64(cpuTime(command.Process.Pid)-before)/float64(b.Elapsed()), "%core")
			b.ReportMetric(float64(len(open)), "descriptors")
			b.ReportMetric(wording.Milliseconds(loaded), "load-ms")
		})
	}
}
