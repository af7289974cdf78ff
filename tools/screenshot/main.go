// Command screenshot draws the explorer's real screen as an SVG picture. With no
// arguments, run from the repository root, it regenerates the README's:
//
//	go run ./tools/screenshot
//	go run ./tools/screenshot -keys "4" -size 200x50 -light -o stats.svg sample-traces
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"time"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/model/price"
	"github.com/tracewalk/tracewalk/tui"
	"github.com/tracewalk/tracewalk/tui/view"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "screenshot:", err)
		os.Exit(1)
	}
}

func run() error {
	var (
		output = flag.String("o", "docs/screenshot.svg", "the `file` to write, or - for the screen's text")
		size   = flag.String("size", "112x23", "`columns`xrows")
		keys   = flag.String("keys", "", "`keys` to press first, with spaces between; a digit chooses the view")
		light  = flag.Bool("light", false, "a light background")
	)
	flag.Parse()
	inputs := flag.Args()
	if len(inputs) == 0 {
		inputs = []string{"sample-traces/rag-query.json"}
		*keys = cmp.Or(*keys, "5 o enter")
	}
	var width, height int
	if _, err := fmt.Sscanf(*size, "%dx%d", &width, &height); err != nil {
		return fmt.Errorf("-size: %w", err)
	}
	time.Local = time.UTC // the same picture everywhere
	status, err := load(inputs)
	if err != nil {
		return err
	}
	explorer := tui.NewHeadless(tui.Options{Inputs: inputs}, width, height, time.Now())
	colours := palette{background: "#1a1b26", text: "#c8d0ee"}
	if *light {
		explorer.SetLight()
		colours = palette{background: "#ffffff", text: "#24283b"}
	}
	explorer.Send(tui.Update{Status: status})
	explorer.Press(*keys)
	if *output == "-" {
		_, err := fmt.Print(explorer.Text())
		return err
	}
	return os.WriteFile(*output, picture(explorer.Screen(), width, height, colours), 0o644)
}

func load(inputs []string) (view.Status, error) {
	sources := make([]pipeline.Source, len(inputs))
	for i, input := range inputs {
		var err error
		sources[i], err = ingest.Open(input, ingest.Environment{Stdin: os.Stdin})
		if err != nil {
			return view.Status{}, err
		}
	}
	update := ingest.Load(context.Background(), pipeline.Options{Pricer: price.New(), Details: true}, sources...)
	status := view.Status{Snapshot: update.Snapshot, Loaded: true, Following: true, Doubts: update.Snapshot.Doubts()}
	return status, cmp.Or(update.Err, update.NoTraces)
}
