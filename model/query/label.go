package query

import (
	"slices"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/internal/recent"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Label is a text that the store has for every span, such as its model. Filters and
// groupings share the labels.
type Label struct {
	// IsTime says that the texts name periods, and sort in order of time.
	IsTime bool

	name string
	text func(model.Span, *time.Location) string
	// code is much cheaper than text. Spans with the same code have the same text.
	code func(model.Span) uint64

	fits         matcher  // what a colon means for this label
	matchesParts bool     // fits accepts any part of the text
	choices      *choices // nil unless the values are a closed set
	isUserID     bool
}

// choices is a closed set of values.
type choices struct {
	what      string // such as "a kind of span", for an error message
	names     []string
	spellings field.Words
}

// zoneStep is what all time zones are a multiple of, and so the longest time that never straddles two hours.
const zoneStep = 15 * time.Minute

var labels = append([]*Label{
	symbolLabel("agent", field.Agent, isWhole, func(s model.Span) record.Symbol { return s.Scope().Agent }),
	symbolLabel("model", field.Model, isModel, func(s model.Span) record.Symbol { return s.Labels().Model }),
	symbolLabel("run", field.Run, isIDOrPrefix, func(s model.Span) record.Symbol { return s.Scope().Run }),
	symbolLabel("session", field.Session, isIDOrPrefix, func(s model.Span) record.Symbol { return s.Scope().Session }),
	symbolLabel("project", field.Project, isPath, func(s model.Span) record.Symbol { return s.Scope().Project }),
	textLabel("trace", isIDOrPrefix, traceCode, func(s model.Span) string { return s.Trace().ID() }),
	textLabel("name", strings.Contains, nameCode, model.Span.Name).matchingParts(),
	symbolLabel("tool", field.Tool, isWhole, func(s model.Span) record.Symbol { return s.Labels().Tool }),
	choiceLabel("finish", model.Span.Finish, choices{"a finish reason", record.FinishNames()[1:], field.Finishes}),
	choiceLabel("kind", model.Span.Kind, choices{"a kind of span", record.KindNames(), field.Kinds}),
	symbolLabel("provider", field.Provider, isWhole, func(s model.Span) record.Symbol { return s.Labels().Provider }),
	symbolLabel("service", field.Service, isWhole, func(s model.Span) record.Symbol { return s.Labels().Service }),
	symbolLabel("user", field.User, isWhole, func(s model.Span) record.Symbol { return s.Scope().User }).asUserID(),
	symbolLabel("error", field.ErrorType, strings.Contains, model.Span.ErrorSymbol).matchingParts(),
	symbolLabel("title", field.Title, strings.Contains, func(s model.Span) record.Symbol { return s.Labels().Title }).matchingParts(),
	textLabel("span", isIDOrPrefix, spanCode, model.Span.ID),
	timeLabel("month", inLayout("2006-01"), zoneStep),
	timeLabel("week", func(t time.Time) string { return lastWeekday(t, time.Monday).Format(time.DateOnly) }, zoneStep),
	timeLabel("day", inLayout(time.DateOnly), zoneStep),
	timeLabel("hour", inLayout("2006-01-02 15:00"), zoneStep),
	timeLabel("minute", inLayout("2006-01-02 15:04"), time.Minute),
}, measureLabels()...)

// LabelNames lists the built-in keys that spans can be grouped by.
func LabelNames() []string {
	names := make([]string, len(labels))
	for i, label := range labels {
		names[i] = label.name
	}
	return names
}

// LabelNamed returns the label whose canonical key is name, or nil.
func LabelNamed(name string) *Label {
	for _, label := range labels {
		if label.name == name {
			return label
		}
	}
	return nil
}

func textLabel(name string, fits matcher, code func(model.Span) uint64, text func(model.Span) string) *Label {
	return &Label{
		name: name,
		fits: fits,
		code: code,
		text: func(span model.Span, _ *time.Location) string { return text(span) },
	}
}

// symbolLabel makes a label of one of a span's symbols. To group by a private one is to ask
// for its values, so those are not masked here.
func symbolLabel(name string, meaning field.Meaning, fits matcher, symbol func(model.Span) record.Symbol) *Label {
	code := func(span model.Span) uint64 { return uint64(symbol(span)) }
	isPrivate := meaning == field.Title || meaning == field.Project || meaning == field.User
	text := func(span model.Span) string {
		if isPrivate {
			span = span.Unmasked()
		}
		return span.Trace().Snapshot().Label(meaning, symbol(span))
	}
	return textLabel(name, fits, code, text)
}

type enum interface {
	~uint8
	String() string
}

func choiceLabel[T enum](name string, value func(model.Span) T, allowed choices) *Label {
	code := func(span model.Span) uint64 { return uint64(value(span)) }
	text := func(span model.Span) string { return value(span).String() }
	label := textLabel(name, isWhole, code, text)
	label.choices = &allowed
	return label
}

// timeLabel names the period that a span began in. All times within one grain of UTC
// must have the same text.
func timeLabel(name string, period func(time.Time) string, grain time.Duration) *Label {
	return &Label{
		IsTime: true,
		name:   name,
		fits:   strings.HasPrefix,
		code: func(span model.Span) uint64 {
			if span.Time() == 0 {
				return 0
			}
			return uint64(span.Time())/uint64(grain) + 1
		},
		text: func(span model.Span, zone *time.Location) string {
			if span.Time() == 0 {
				return ""
			}
			return period(time.Unix(0, span.Time()).In(zone))
		},
	}
}

func inLayout(layout string) func(time.Time) string {
	return func(t time.Time) string { return t.Format(layout) }
}

func (l *Label) matchingParts() *Label {
	l.matchesParts = true
	return l
}

func (l *Label) asUserID() *Label {
	l.isUserID = true
	return l
}

func traceCode(span model.Span) uint64 { return uint64(span.Trace().Key()) }

func spanCode(span model.Span) uint64 { return traceCode(span)<<32 | uint64(span.Position()) }

// nameCode covers everything that Span.Name makes a name from. The top bits keep the
// sources apart.
func nameCode(span model.Span) uint64 {
	const (
		ofTool = 1 << (60 + iota)
		ofModel
		ofStandIn
		ofRoot
	)
	own := span.Labels()
	switch {
	case own.Name != 0:
		return uint64(own.Name)
	case IsStandIn(span) && span.Depth() == 0:
		return ofRoot | uint64(span.Handle())
	case IsStandIn(span):
		return ofStandIn | uint64(span.Handle())
	case own.Model != 0 && span.Kind().IsCall():
		return ofModel | uint64(span.Kind())<<32 | uint64(own.Model)
	}
	return ofTool | uint64(span.Kind())<<32 | uint64(own.Tool)
}

// parseValue returns the text that a typed value asks for. In a closed set, that is the
// choice which the value is a spelling of.
func (l *Label) parseValue(value Token) (string, error) {
	if l.choices == nil || value.Text == "" || value.Text == "*" {
		return value.Text, nil
	}
	if name := strings.ToLower(value.Text); slices.Contains(l.choices.names, name) {
		return name, nil
	}
	if name := l.choices.spellings.Name(value.Text); name != "" {
		return name, nil
	}
	return "", value.Unknown(l.choices.what, l.choices.names)
}

// term makes a term that tests the label's text, and caches the verdict by its code.
func (l *Label) term(zone *time.Location, test func(string) bool) term {
	return term{newJudge: func() judge {
		verdicts := new(recent.Cache[uint64, verdict])
		return func(span model.Span) verdict {
			code := l.code(span)
			slot, cached := verdicts.Slot(code, code)
			if !cached {
				*slot = verdictOf(test(l.text(span, zone)))
			}
			return *slot
		}
	}}
}
