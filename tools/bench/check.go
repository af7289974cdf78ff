package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/tracewalk/tracewalk/tools/bench/workload"
)

// answer is what a command printed, beside the truth.
type answer struct {
	output io.Reader
	truth  workload.Totals
	// load returns what tracewalk stats makes of the output.
	load func() (io.Reader, error)
}

// checker returns an error if an answer is wrong.
type checker func(answer) error

func (a answer) decode(into any) error { return json.NewDecoder(a.output).Decode(into) }

func (a answer) truthFor(keys ...string) workload.Totals {
	some := workload.Totals{}
	for _, key := range keys {
		some[key] = a.truth[key]
	}
	return some
}

// number is a JSON count, which may be quoted or null. A fraction is dropped.
type number int64

// UnmarshalJSON implements json.Unmarshaler.
func (n *number) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	value, err := strconv.ParseFloat(string(bytes.Trim(text, `"`)), 64)
	*n = number(value)
	return err
}

// sums are totals as tracewalk prints them.
type sums map[string]any

func addUp(all ...sums) workload.Totals {
	totals := workload.Totals{}
	for _, s := range all {
		for key, value := range s {
			if count, ok := value.(float64); ok {
				totals[key] += int64(count)
			}
		}
	}
	return totals
}

func (a answer) statsAre(want workload.Totals) error {
	var stats struct{ Totals sums }
	if err := a.decode(&stats); err != nil {
		return err
	}
	return want.Check(addUp(stats.Totals))
}

func sameTotals(a answer) error { return a.statsAre(a.truth) }

func onlyFailures(a answer) error {
	return a.statsAre(workload.Totals{"spans": a.truth["errors"], "errors": a.truth["errors"]})
}

func nothingFound(a answer) error { return a.statsAre(workload.Totals{"spans": 0}) }

func oneCall(a answer) error { return a.statsAre(workload.Totals{"model_calls": 1}) }

// twoMessagesForEachCall holds where each prompt adds one message, and each reply is one.
func twoMessagesForEachCall(a answer) error {
	var read struct {
		Conversations []struct{ Messages []struct{} }
	}
	if err := a.decode(&read); err != nil {
		return err
	}
	got := workload.Totals{}
	for _, c := range read.Conversations {
		got["messages"] += int64(len(c.Messages))
	}
	return workload.Totals{"messages": 2 * a.truth["model_calls"]}.Check(got)
}

func sameTotalsWhenLoaded(a answer) (err error) {
	a.output, err = a.load()
	if err != nil {
		return err
	}
	return sameTotals(a)
}

func sidesAddUp(a answer) error {
	var diff struct{ Before, After sums }
	if err := a.decode(&diff); err != nil {
		return err
	}
	return a.truthFor("model_calls", "input_tokens", "output_tokens").Check(addUp(diff.Before, diff.After))
}

// spanTokens is the part of a span's JSON that adds up.
type spanTokens struct {
	Input  int64 `json:"input_tokens"`
	Output int64 `json:"output_tokens"`
}

func (s spanTokens) addTo(totals workload.Totals) {
	totals["spans"]++
	totals["input_tokens"] += s.Input
	totals["output_tokens"] += s.Output
}

func treeTotals(a answer) error {
	var tree struct {
		Traces []struct{ Spans []spanTokens }
	}
	if err := a.decode(&tree); err != nil {
		return err
	}
	got := workload.Totals{"traces": int64(len(tree.Traces))}
	for _, trace := range tree.Traces {
		for _, span := range trace.Spans {
			span.addTo(got)
		}
	}
	return a.truthFor("traces", "spans", "input_tokens", "output_tokens").Check(got)
}

func sourcesAddUp(a answer) error {
	var bill struct {
		Contexts []struct {
			Sources []struct {
				Input int64 `json:"input_tokens"`
			}
		}
	}
	if err := a.decode(&bill); err != nil {
		return err
	}
	got := workload.Totals{}
	for _, c := range bill.Contexts {
		for _, source := range c.Sources {
			got["input_tokens"] += source.Input
		}
	}
	return a.truthFor("input_tokens").Check(got)
}

func tailTotals(a answer) error {
	got := workload.Totals{}
	for lines := json.NewDecoder(a.output); lines.More(); {
		var line struct {
			spanTokens
			Update bool
		}
		if err := lines.Decode(&line); err != nil {
			return err
		}
		// A call's tokens never change in a generated input.
		if !line.Update {
			line.addTo(got)
		}
	}
	return a.truthFor("input_tokens", "output_tokens").Check(got)
}

func findingForEachFault(a answer) error {
	var why struct {
		Traces []struct {
			Findings []struct{ Kind string }
		}
	}
	if err := a.decode(&why); err != nil {
		return err
	}
	got := workload.Totals{}
	for _, trace := range why.Traces {
		for _, finding := range trace.Findings {
			got[finding.Kind]++
		}
	}
	return workload.Totals{"error": a.truth["errors"], "truncated": a.truth["truncated"]}.Check(got)
}

// linesWith counts the lines of the output that hold text.
func (a answer) linesWith(text string) (count int64, err error) {
	lines := bufio.NewScanner(a.output)
	for lines.Scan() {
		if bytes.Contains(lines.Bytes(), []byte(text)) {
			count++
		}
	}
	return count, lines.Err()
}

func (a answer) hasLines(least int64, text string) error {
	count, err := a.linesWith(text)
	if count < least {
		err = errors.Join(err, fmt.Errorf("%d lines with %q, not %d or more", count, text, least))
	}
	return err
}

func lineForEachSpan(a answer) error { return a.hasLines(a.truth["spans"], " ") }

func mentionsCost(a answer) error { return a.hasLines(1, "$") }

func rulesHold(rules int64) checker {
	return func(a answer) error { return a.hasLines(rules, "✓") }
}
