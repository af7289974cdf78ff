// Package modeltest builds stores and snapshots from plain literals, for tests.
package modeltest

import (
	"cmp"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Epoch is the moment that a Span's times count from.
var Epoch = time.Date(2026, 10, 5, 14, 0, 0, 0, time.UTC)

// Span is a record with text in place of symbols.
type Span struct {
	Trace, ID, Parent            string // Trace is "t" if empty
	Name, Title                  string
	Kind                         record.Kind
	Model, Provider, Tool        string
	Agent, Run, Session, Project string
	User                         string
	// Start and End count from Epoch. With both zero the span has no times.
	Start, End      time.Duration
	In, Out, Cached uint32
	Finish          record.Finish
	Error           string // fails the span, with this error type
	Cost            float64
	Measures        record.Measures
	Flags           record.Flags
	Call            string
	Spawns          string
	SpawnedBy       string
	File            uint32
	Attributes      []string // key, value, key, value
}

// Store is a model.Store that takes Spans.
type Store struct {
	*model.Store
	details *details
}

// NewStore returns an empty store. Without a Pricer in options, the model
// "unpriced" has no price, "local" is free, and any other costs $3 in and $15 out
// per million tokens.
func NewStore(options model.Options) *Store {
	s := &Store{details: &details{}}
	options.Content = s.details
	if options.Pricer == nil {
		options.Pricer = pricer{}
	}
	s.Store = model.NewStore(options)
	return s
}

// Snapshot returns the snapshot of a new store with these spans.
func Snapshot(spans ...Span) *model.Snapshot { return NewStore(model.Options{}).Add(spans...) }

// Add upserts spans and returns the next snapshot.
func (s *Store) Add(spans ...Span) *model.Snapshot {
	for _, span := range spans {
		s.Upsert(s.Record(span))
	}
	return s.Snapshot()
}

// DropOldest goes on with a store that has only the newer spans.
func (s *Store) DropOldest() (turnover *model.Turnover) {
	s.Store, turnover = s.Store.DropOldest(record.NewHeld(s.Symbols()), s.details)
	return turnover
}

// Record turns a Span into a record for this store.
func (s *Store) Record(span Span) *record.Record {
	table := s.Symbols()
	symbol := table.Intern
	r := &record.Record{
		Trace: symbol(cmp.Or(span.Trace, "t")), ID: table.ID(span.ID), Parent: table.ID(span.Parent),
		Labels: record.Labels{
			Name: symbol(span.Name), Title: symbol(span.Title), Kind: span.Kind, Model: symbol(span.Model),
			Provider: symbol(span.Provider), Tool: symbol(span.Tool), ErrorType: symbol(span.Error),
			Finish: span.Finish, Flags: span.Flags,
		},
		Scope: record.Scope{
			Agent: symbol(span.Agent), Run: symbol(span.Run), Session: symbol(span.Session),
			Project: symbol(span.Project), User: symbol(span.User),
		},
		Usage: record.Usage{Input: span.In, Output: span.Out, CacheRead: span.Cached},
		Cost:  span.Cost, Measures: span.Measures,
		Call: record.KeyOf(span.Call), Spawns: record.KeyOf(span.Spawns), SpawnedBy: record.KeyOf(span.SpawnedBy),
		Origin: record.Origin{File: span.File, Block: span.File + 1, Index: s.details.add(span.Attributes)},
	}
	if span.Start != 0 || span.End != 0 {
		r.Start = Epoch.Add(span.Start).UnixNano()
	}
	if span.End != 0 {
		r.End = Epoch.Add(span.End).UnixNano()
	}
	if span.Error != "" {
		r.Flags |= record.Failed
	}
	return r
}

// Outline draws the names of a snapshot's spans, a line each, indented by depth.
func Outline(snapshot *model.Snapshot) string {
	var out strings.Builder
	for _, trace := range snapshot.ByTime() {
		for span := range trace.Spans() {
			fmt.Fprintf(&out, "%s%s\n", strings.Repeat("  ", span.Depth()), span.Name())
		}
	}
	return out.String()
}

// Attribute returns the value that a span's details have under a key.
func Attribute(detail record.Detail, key string) (string, bool) {
	for _, a := range detail.Attributes {
		if a.Key == key {
			return a.Value, true
		}
	}
	return "", false
}

type details struct {
	mu   sync.RWMutex
	list []record.Detail
}

func (d *details) add(pairs []string) uint32 {
	var detail record.Detail
	for i := 0; i+1 < len(pairs); i += 2 {
		a := record.Attribute{Key: pairs[i], Value: pairs[i+1]}
		if strings.Trim(a.Value, "0123456789.") == "" {
			a.Type = field.Number
		}
		detail.Attributes = append(detail.Attributes, a)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.list = append(d.list, detail)
	return uint32(len(d.list))
}

func (d *details) NewReader(record.Unwanted) record.ContentReader { return d }

func (d *details) MayHoldInputs() bool { return true }

func (d *details) Read(_, index uint32) (record.Detail, error) {
	if index == 0 {
		return record.Detail{}, nil
	}
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.list[index-1], nil
}

type pricer struct{}

func (pricer) Tariff(route model.Route) model.Tariff { return tariff(route.Model) }

type tariff string

func (t tariff) Cost(charge *model.Charge) (float64, model.PriceSource) {
	switch {
	case charge.Reported > 0:
		return charge.Reported, model.PriceReported
	case t == "unpriced":
		return 0, model.Unpriced
	case t == "local":
		return 0, model.PriceLocal
	}
	return (3*float64(charge.Usage.Input) + 15*float64(charge.Usage.Output)) / 1e6, model.PriceUser
}

func (t tariff) Rates(model.Charge) model.Rates {
	if t == "unpriced" || t == "local" {
		return model.Rates{Known: t == "local"}
	}
	return model.Rates{Input: 3, CacheRead: 3, CacheWrite: 3, CacheWriteHour: 3, Output: 15, Reasoning: 15, Known: true}
}

func (t tariff) Explain(charge model.Charge) (working model.Working) {
	working.Dollars, working.Source = t.Cost(&charge)
	if working.Source == model.PriceUser {
		working.Terms = []model.Term{
			{Label: "in", Tokens: int64(charge.Usage.Input), PerMillion: 3},
			{Label: "out", Tokens: int64(charge.Usage.Output), PerMillion: 15, Output: true},
		}
	}
	return working
}
