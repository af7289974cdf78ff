// Command pgo records where loading spends its time, in tools/pgo/release.pgo. The release
// build gives that file to the compiler, which inlines along the paths that it shows to be
// hot. Run it from the repository's root after a change to the readers or the store:
//
//	go run ./tools/pgo
package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime/pprof"
	"time"

	"github.com/google/pprof/profile"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/model/price"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/stats"
	"github.com/tracewalk/tracewalk/tools/bench/workload"
)

// shares says how long each input of the benchmark is loaded for, again and again.
var shares = map[string]time.Duration{
	"otlp": 8 * time.Second, "flat": 8 * time.Second, "csv": 8 * time.Second, "claude": 8 * time.Second,
	"otlp-content": 2 * time.Second, "protobuf": 2 * time.Second, "flat-uuids": 2 * time.Second, "codex": 2 * time.Second,
}

func main() {
	if err := run(filepath.Join("tools", "pgo", "release.pgo")); err != nil {
		fmt.Fprintln(os.Stderr, "pgo:", err)
		os.Exit(1)
	}
}

func run(path string) error {
	var parts []*profile.Profile
	for name, share := range shares {
		part, err := record(name, share)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		parts = append(parts, portable(part))
	}
	whole, err := profile.Merge(parts)
	if err != nil {
		return err
	}
	var packed bytes.Buffer
	if err := whole.Write(&packed); err != nil {
		return err
	}
	return os.WriteFile(path, packed.Bytes(), 0o644)
}

// record profiles the loading of one generated input, repeated for the given time.
func record(name string, share time.Duration) (*profile.Profile, error) {
	input, err := workload.Find(name)
	if err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "tracewalk-pgo-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "input")
	if _, err := input.Write(path, input.Spans, 1); err != nil {
		return nil, err
	}
	var recorded bytes.Buffer
	if err := pprof.StartCPUProfile(&recorded); err != nil {
		return nil, err
	}
	began := time.Now()
	for err == nil && time.Since(began) < share {
		err = summarise(context.Background(), path)
	}
	pprof.StopCPUProfile()
	if err != nil {
		return nil, err
	}
	return profile.Parse(&recorded)
}

func summarise(ctx context.Context, path string) error {
	source, err := ingest.Open(path, ingest.Environment{})
	if err != nil {
		return err
	}
	update := ingest.Load(ctx, pipeline.Options{Pricer: price.New()}, source)
	if update.Err != nil {
		return update.Err
	}
	all := query.All(update.Snapshot)
	_, err = stats.Summarise(ctx, all, stats.DefaultGrouping(all), stats.Assumptions{})
	return err
}

// portable leaves out the paths and addresses of this machine. The compiler goes by
// the names of functions and the lines within them.
func portable(p *profile.Profile) *profile.Profile {
	p.Mapping = nil
	for _, location := range p.Location {
		location.Mapping = nil
		location.Address = 0
	}
	for _, function := range p.Function {
		function.Filename = ""
	}
	return p
}
