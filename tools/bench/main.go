// Command bench times tracewalk on generated inputs, checks each answer against the
// true totals, and prints Markdown tables. Run it inside the repository:
//
//	go run ./tools/bench                          every case
//	go run ./tools/bench -run 'otlp|why' -runs 5  some of them
//	go run ./tools/bench -scale 0.1               inputs a tenth of the size
//	go run ./tools/bench -write codex -out DIR    only generate one input, to profile with
//
// DuckDB and ccusage are timed beside the cases that they can answer, if they are on PATH.
//
// cases.go lists what is timed, run.go and stopwatch.go time it, check.go checks the
// answers, and table.go prints the results. Package workload generates the inputs.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"syscall"

	"github.com/tracewalk/tracewalk/tools/bench/workload"
)

type settings struct {
	seed    uint64
	scale   float64
	runs    int
	pattern string
	binary  string
}

func main() {
	var s settings
	flag.Uint64Var(&s.seed, "seed", 1, "seed of the generated inputs")
	flag.Float64Var(&s.scale, "scale", 1, "size of the inputs, as a multiple of the usual")
	flag.IntVar(&s.runs, "runs", 3, "runs of each case, of which the median is shown")
	flag.StringVar(&s.pattern, "run", "", "run only the cases whose group/name matches this `regexp`")
	flag.StringVar(&s.binary, "binary", "", "time this `tracewalk`, and build none")
	input := flag.String("write", "", "only generate this `input`, at -out, and print its true totals")
	out := flag.String("out", "input", "the `path` for -write")
	timed := flag.String("time", "", "only time one command; bench calls itself with this")
	flag.Parse()

	var err error
	switch {
	case s.runs < 1 || s.scale <= 0 || flag.NArg() > 0:
		err = errors.New("-runs and -scale must be positive, and there are no arguments; see -help")
	case *input != "":
		err = s.write(*input, *out)
	case *timed != "":
		err = stopwatch(*timed)
	default:
		err = s.measure()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (s settings) write(name, path string) error {
	input, err := workload.Find(name)
	if err != nil {
		return err
	}
	const fewest = 20
	written, err := input.Write(path, max(int(float64(input.Spans)*s.scale), fewest), s.seed)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(written)
}

func (s settings) measure() error {
	pattern, err := regexp.Compile(s.pattern)
	if err != nil {
		return err
	}
	chosen := slices.DeleteFunc(allCases(), func(c benchCase) bool { return !pattern.MatchString(c.group + "/" + c.name) })
	if len(chosen) == 0 {
		return fmt.Errorf("no case matches %q", s.pattern)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	folder, err := os.MkdirTemp("", "tracewalk-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	r := &runner{settings: s, ctx: ctx, folder: folder, inputs: map[string]*input{}}
	if err := r.build(); err != nil {
		return err
	}
	return r.runAll(chosen, newTable(os.Stdout, s))
}
