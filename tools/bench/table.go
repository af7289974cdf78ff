package main

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"time"
)

// table prints a Markdown table for each group, a row at a time.
type table struct {
	w     io.Writer
	group string
}

func newTable(w io.Writer, s settings) *table {
	fmt.Fprintf(w, "Medians of %d runs, with seed %d and scale %g, on %d cores (%s/%s, %s). Sizes are before compression.\n",
		s.runs, s.seed, s.scale, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	return &table{w: w}
}

func (t *table) row(cells ...string) { fmt.Fprintf(t.w, "| %s |\n", strings.Join(cells, " | ")) }

func (t *table) add(c benchCase, r result, failure error) {
	if c.group != t.group {
		t.group = c.group
		fmt.Fprintf(t.w, "\n### %s\n\n", c.group)
		t.row("Case", "Input", "Time", "MB/s", "CPU", "Peak memory", "Compared")
		t.row("---", "--:", "--:", "--:", "--:", "--:", "---")
	}
	if failure != nil {
		t.row(c.name, "", "", "", "", "", "**failed**")
		return
	}
	var compared string
	switch {
	case r.peer != nil:
		compared = fmt.Sprintf("%.2f× the speed of %s (%s, %s)", r.peer.Wall.Seconds()/r.Wall.Seconds(), c.peer.name, seconds(r.peer.Wall), mebibytes(r.peer.Peak))
	case r.load != 0:
		compared = fmt.Sprintf("%.1f× the load time", r.Wall.Seconds()/r.load.Seconds())
	}
	megabytes := float64(r.bytes) / 1e6
	size := fmt.Sprintf("%.0f MB", megabytes)
	if megabytes < 1 {
		size = fmt.Sprintf("%.0f kB", megabytes*1e3)
	}
	t.row(c.name, size, seconds(r.Wall), fmt.Sprintf("%.0f", megabytes/r.Wall.Seconds()), seconds(r.CPU), mebibytes(r.Peak), compared)
}

func seconds(d time.Duration) string {
	if d < 100*time.Millisecond {
		return fmt.Sprintf("%d ms", d.Round(time.Millisecond).Milliseconds())
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}

func mebibytes(bytes int64) string {
	if bytes == 0 {
		return "unknown"
	}
	return fmt.Sprintf("%d MiB", bytes>>20)
}
