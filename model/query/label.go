package query

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// A Label is a text that the store has for every span. Filters and groupings share them.
type Label struct {
	name string
	// code is cheap, and spans with the same code have the same text.
	code func(model.Span) uint64
	text func(model.Span, *time.Location) string

	fits     matcher                     // what ":" means
	partial  bool                        // fits takes any part of the text
	resolve  func(Token) (string, error) // checks a value against a closed set
	isUserID bool
	IsTime   bool // its texts sort in order of time
}

func symbolLabel(name string, fits matcher, symbol func(model.Span) record.Symbol) *Label {
	return &Label{
		name: name, fits: fits,
		code: func(s model.Span) uint64 { return uint64(symbol(s)) },
		text: func(s model.Span, _ *time.Location) string { return s.Trace().Snapshot().Text(symbol(s)) },
	}
}

func textLabel(name string, fits matcher, code func(model.Span) uint64, text func(model.Span) string) *Label {
	return &Label{name: name, fits: fits, code: code, text: func(s model.Span, _ *time.Location) string { return text(s) }}
}

// timeLabel names the period that a span began in. Every zone's hours begin on a
// quarter hour of UTC, so that is the largest grain that is safe.
func timeLabel(name, layout string, grain time.Duration) *Label {
	return &Label{
		name: name, fits: strings.HasPrefix, IsTime: true,
		code: func(s model.Span) uint64 { return (uint64(s.Time())/uint64(grain))<<1 | uint64(one(s.Time() != 0)) },
		text: func(s model.Span, zone *time.Location) string {
			if s.Time() == 0 {
				return ""
			}
			return time.Unix(0, s.Time()).In(zone).Format(layout)
		},
	}
}

func (l *Label) with(change func(*Label)) *Label { change(l); return l }

var labels = sync.OnceValue(func() []*Label {
	partial := func(l *Label) { l.partial = true }
	const quarter = 15 * time.Minute
	return append([]*Label{
		symbolLabel("agent", isWhole, func(s model.Span) record.Symbol { return s.Scope().Agent }),
		symbolLabel("model", isModel, func(s model.Span) record.Symbol { return s.Labels().Model }),
		symbolLabel("run", isID, func(s model.Span) record.Symbol { return s.Scope().Run }),
		symbolLabel("session", isID, func(s model.Span) record.Symbol { return s.Scope().Session }),
		symbolLabel("project", isPath, func(s model.Span) record.Symbol { return s.Scope().Project }),
		textLabel("trace", isID, traceCode, func(s model.Span) string { return s.Trace().ID() }),
		textLabel("name", strings.Contains, nameCode, model.Span.Name).with(partial),
		symbolLabel("tool", isWhole, func(s model.Span) record.Symbol { return s.Labels().Tool }),
		textLabel("finish", isWhole, func(s model.Span) uint64 { return uint64(s.Finish()) },
			func(s model.Span) string { return s.Finish().String() }).
			with(func(l *Label) { l.resolve = oneOf("a finish reason", record.FinishNames()[1:], field.Finishes) }),
		textLabel("kind", isWhole, func(s model.Span) uint64 { return uint64(s.Kind()) },
			func(s model.Span) string { return s.Kind().String() }).
			with(func(l *Label) { l.resolve = oneOf("a kind of span", record.KindNames(), field.Kinds) }),
		symbolLabel("provider", isWhole, func(s model.Span) record.Symbol { return s.Labels().Provider }),
		symbolLabel("service", isWhole, func(s model.Span) record.Symbol { return s.Labels().Service }),
		symbolLabel("user", isWhole, func(s model.Span) record.Symbol { return s.Scope().User }).
			with(func(l *Label) { l.isUserID = true }),
		symbolLabel("error", strings.Contains, func(s model.Span) record.Symbol { return s.Labels().ErrorType }).with(partial),
		symbolLabel("title", strings.Contains, func(s model.Span) record.Symbol { return s.Labels().Title }).with(partial),
		textLabel("span", isID, func(s model.Span) uint64 { return traceCode(s)<<32 | uint64(s.Position()) }, model.Span.ID),
		timeLabel("month", "2006-01", quarter),
		timeLabel("day", time.DateOnly, quarter),
		timeLabel("hour", "2006-01-02 15:00", quarter),
		timeLabel("minute", "2006-01-02 15:04", time.Minute),
	}, measureLabels()...)
})

// LabelNames lists the built-in keys that spans can be grouped by.
func LabelNames() (names []string) {
	for _, l := range labels() {
		names = append(names, l.name)
	}
	return names
}

func LabelNamed(name string) *Label {
	if i := slices.IndexFunc(labels(), func(l *Label) bool { return l.name == name }); i >= 0 {
		return labels()[i]
	}
	return nil
}

// aliases are the spellings that records commonly give to the built-in keys.
var aliases = map[string]string{
	"trace_id": "trace", "span_id": "span", "id": "span", "run_id": "run", "session_id": "session", "user_id": "user",
	"agent_name": "agent", "model_name": "model", "tool_name": "tool", "error_type": "error", "date": "day",
	"finish_reason": "finish", "done_reason": "finish", "stop_reason": "finish", "latency": "duration",
	"in": "input_tokens", "prompt_tokens": "input_tokens", "out": "output_tokens", "completion_tokens": "output_tokens",
	"total_tokens": "tokens", "cached_tokens": "cache_read_tokens", "model_calls": "calls",
}

func CanonicalKey(key string) string {
	key = strings.ToLower(key)
	return cmp.Or(aliases[key], key)
}

func traceCode(s model.Span) uint64 { return uint64(s.Trace().Key()) }

// nameCode covers all that Span.Name makes a name from.
func nameCode(s model.Span) uint64 {
	labels := s.Labels()
	switch {
	case labels.Name != 0:
		return uint64(labels.Name)
	case IsStandIn(s):
		return 1<<63 | uint64(s.Handle())<<1 | uint64(one(s.Depth() == 0))
	case labels.Model != 0 && s.Kind().IsCall():
		return 1<<62 | uint64(s.Kind())<<32 | uint64(labels.Model)
	}
	return 1<<61 | uint64(s.Kind())<<32 | uint64(labels.Tool)
}

func oneOf(what string, names []string, spellings field.Words) func(Token) (string, error) {
	return func(value Token) (string, error) {
		if name := strings.ToLower(value.Text); slices.Contains(names, name) {
			return name, nil
		}
		if name := spellings.Name(value.Text); name != "" {
			return name, nil
		}
		return "", value.Unknown(what, names)
	}
}

// one is 1 for true and 0 for false.
func one(yes bool) int32 {
	if yes {
		return 1
	}
	return 0
}
