package main

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui"
)

// The start screen only glances around, since it may be opened in a home folder.
const (
	glanceTime   = 500 * time.Millisecond // to list files, and again to look into them
	glanceDepth  = 3
	glanceBytes  = 256 << 10
	offeredFiles = 8
)

// offerInputs shows the start screen, and then runs what was picked as if it had been typed.
func offerInputs(cmd *cobra.Command) error {
	var choice *tui.Choice
	err := onScreen(cmd.Context(), func(ctx context.Context) (err error) {
		choice, err = tui.Pick(ctx, tui.Options{NoColor: noColor()}, findChoices)
		return err
	})
	if err != nil || choice == nil {
		return err
	}
	root := newRootCommand()
	root.SetArgs(slices.Concat(os.Args[1:], choice.Arguments))
	return root.ExecuteContext(cmd.Context())
}

func findChoices(ctx context.Context) []tui.Choice {
	choices := traceFilesHere(ctx)
	for _, store := range ingest.Stores() {
		choices = append(choices, tui.Choice{
			Group: "Coding agents, read only once picked", Name: store.Tool,
			Note: "tracewalk " + store.Input, Arguments: []string{store.Input},
		})
	}
	return append(choices,
		tui.Choice{Group: "Or", Name: "Look around in the samples", Note: "tracewalk demo", Arguments: []string{"demo"}},
		tui.Choice{Group: "Or", Name: "Listen for OTLP from an SDK", Note: "tracewalk --listen", Arguments: []string{"--listen"}})
}

// traceFilesHere offers the newest files in or near this folder that hold traces.
func traceFilesHere(ctx context.Context) (choices []tui.Choice) {
	const group = "Trace files here"
	files, deadline := filesNearby(), time.Now().Add(glanceTime)
	for _, file := range files {
		if len(choices) == offeredFiles || time.Now().After(deadline) {
			break
		}
		if formats := formatsOf(ctx, file.path); formats != "" {
			// The leading dot keeps a name such as "demo" or "-x" from being read as anything else.
			choices = append(choices, tui.Choice{
				Group: group, Name: file.path, Arguments: []string{"." + string(filepath.Separator) + file.path},
				Note: formats + " · " + report.DayAndClock(file.changed.UnixNano()),
			})
		}
	}
	if len(choices) > 1 {
		choices = append(choices, tui.Choice{Group: group, Name: "Everything in this folder", Note: "tracewalk .", Arguments: []string{"."}})
	}
	return choices
}

type nearbyFile struct {
	path    string
	changed time.Time
}

// filesNearby lists files, the nearest first and then the newest.
func filesNearby() (files []nearbyFile) {
	folders, deadline := []string{"."}, time.Now().Add(glanceTime)
	for range glanceDepth {
		first, level := len(files), folders
		folders = nil
		for _, folder := range level {
			if time.Now().After(deadline) {
				break
			}
			entries, _ := os.ReadDir(folder) // a folder that cannot be read has nothing to offer
			for _, entry := range slices.DeleteFunc(entries, isClutter) {
				path := filepath.Join(folder, entry.Name())
				if entry.IsDir() {
					folders = append(folders, path)
				} else if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && looksLikeData(path) {
					files = append(files, nearbyFile{path, info.ModTime()})
				}
			}
		}
		slices.SortFunc(files[first:], func(a, b nearbyFile) int { return cmp.Or(b.changed.Compare(a.changed), cmp.Compare(a.path, b.path)) })
	}
	return files
}

// isClutter leaves out hidden folders too, which is where the coding agents' stores are.
func isClutter(entry fs.DirEntry) bool {
	return strings.HasPrefix(entry.Name(), ".") ||
		slices.Contains([]string{"node_modules", "venv", "vendor", "__pycache__", "Library", "AppData"}, entry.Name())
}

// looksLikeData leaves out code and documents, which may quote a trace but are none.
func looksLikeData(path string) bool {
	extensions := []string{"", ".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".log", ".txt", ".out", ".otlp", ".pb", ".gz", ".zst"}
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path))) || looksLikeDatabase(path)
}

func looksLikeDatabase(path string) bool {
	return slices.Contains([]string{".db", ".sqlite", ".sqlite3"}, strings.ToLower(filepath.Ext(path)))
}

// formatsOf names the formats of the traces that a file starts with, or is "".
func formatsOf(ctx context.Context, path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	source := pipeline.Pipe(path, io.LimitReader(file, glanceBytes))
	if looksLikeDatabase(path) { // it is queried, so the glance ends by time and not by bytes
		if source, err = ingest.Open("."+string(filepath.Separator)+path, ingest.Environment{}); err != nil {
			return ""
		}
	}
	ctx, cancel := context.WithTimeout(ctx, glanceTime)
	defer cancel()
	return strings.Join(ingest.Load(ctx, pipeline.Options{}, source).Formats, ", ")
}
