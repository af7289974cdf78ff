package wording

import (
	"cmp"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// The signs of what happens to a context.
const (
	SignEstimate   = "~"
	SignCacheLoss  = "×"
	SignCompaction = "▼"
	SignTrim       = "▽"
)

// ContextWords names the sources of a context, and says its losses and advice, for one reader.
// All its texts are safe for a terminal.
type ContextWords struct {
	Policy privacy.Policy
	// OnScreen says that the reader owns the trace, and so may see a tool's command or path.
	OnScreen bool
}

// Name is a name that may have come from a message, as far as the reader may see it. It is still raw.
func (w ContextWords) Name(name string) string {
	if w.OnScreen {
		return name
	}
	return w.Policy.Mask().Text(name)
}

type sourceType struct {
	kind contexts.Kind
	name string
}

// sourceNouns has what the sources other than results are called.
var sourceNouns = map[sourceType]struct{ one, several string }{
	{contexts.System, ""}:                    {"system prompt", "system prompts"},
	{contexts.Tools, ""}:                     {"tool definitions", "tool definitions"},
	{contexts.User, ""}:                      {"user message", "user messages"},
	{contexts.Assistant, ""}:                 {"reply", "replies"},
	{contexts.Assistant, contexts.Reasoning}: {"reasoning", "reasoning"},
	{contexts.Summary, ""}:                   {"summary", "summaries"},
	{contexts.Other, ""}:                     {"other", "other"},
	{contexts.Other, contexts.Opening}:       {"opening prompt", "opening prompts"},
	{contexts.Other, contexts.Remainder}:     {"history after a cut", "histories after a cut"},
	{contexts.Other, contexts.Parallel}:      {"parallel results", "parallel results"},
}

func (w ContextWords) noun(kind contexts.Kind, name string, isPlural bool) string {
	name = termtext.Clip(w.Name(name), NameWidth)
	switch kind {
	case contexts.ToolResult:
		return cmp.Or(name, "tool") + " result" + If(isPlural, "s")
	case contexts.Document:
		return termtext.JoinPresent(" ", name, "document") + If(isPlural, "s")
	}
	nouns := sourceNouns[sourceType{kind, name}]
	if isPlural {
		return nouns.several
	}
	return nouns.one
}

// Source names one source: "fetch_logs result, call 12". On screen, Subject says more.
func (w ContextWords) Source(s *contexts.Source) string {
	isFromStart := s.Call == 1 && s.Kind != contexts.ToolResult && s.Kind != contexts.Assistant
	if s.Call == 0 {
		return "earlier " + w.noun(s.Kind, s.Name, false)
	}
	return w.noun(s.Kind, s.Name, false) + If(!isFromStart, ", call "+Count(s.Call))
}

// Member names a source in a list of its group: "call 12".
func (w ContextWords) Member(s *contexts.Source) string {
	if s.Call == 0 {
		return "before call 1"
	}
	return "call " + Count(s.Call)
}

// Subject is the command or path of a result's tool, or the user's prompt, in at most width
// cells. It is "" if there is none, or the reader may not see it.
func (w ContextWords) Subject(s *contexts.Source, width int) string {
	hasOwnSpan := s.Kind == contexts.ToolResult || s.Kind == contexts.User
	if !hasOwnSpan || !w.OnScreen && !w.Policy.Content {
		return ""
	}
	return termtext.Clip(withoutFolders(s.Span.Title()), width)
}

// withoutFolders keeps the last two parts of a long path, since they tell it from others.
func withoutFolders(title string) string {
	const kept = 2
	parts := strings.Split(title, "/")
	if !strings.HasPrefix(title, "/") || strings.Contains(title, " ") || len(parts) <= kept+2 {
		return title
	}
	return "…/" + strings.Join(parts[len(parts)-kept:], "/")
}

// Group names a group: "read_file results (20)". A group of one is named as its source.
func (w ContextWords) Group(g *contexts.Group) string {
	if len(g.Sources) == 1 {
		return w.Source(g.Sources[0])
	}
	return w.GroupNoun(g) + " (" + Count(len(g.Sources)) + ")"
}

// GroupNoun is Group without a number, for a legend or a sentence.
func (w ContextWords) GroupNoun(g *contexts.Group) string {
	return w.noun(g.Kind, g.Name, len(g.Sources) > 1)
}

// SourceTokens writes a size, with a sign if it is an estimate: "~8.2k".
func SourceTokens(tokens int64, isEstimate bool) string {
	return If(isEstimate, SignEstimate) + Tokens(tokens)
}

// Added writes what a tool put into a context: "+8.2k", or "+~8.2k".
func Added(a contexts.Addition) string {
	return If(a.Tokens > 0, "+"+SourceTokens(a.Tokens, a.Estimated))
}

// SpendCost writes the cost of a part of a spend as Cost does: "≥" and "$?" say that calls are unpriced.
func SpendCost(whole contexts.Spend, dollars float64) string { return Cost(partOf(whole, dollars)) }

// SpendCostCell is SpendCost for a column, in which all parts of a bill line up.
func SpendCostCell(bill, whole contexts.Spend, dollars float64) string {
	return CostsOf(partOf(bill, bill.Cost)).Cost(partOf(whole, dollars))
}

func partOf(whole contexts.Spend, dollars float64) model.Totals {
	return model.Totals{Calls: int32(whole.Calls), Unpriced: int32(whole.Unpriced), Local: int32(whole.Local), Cost: dollars}
}

// SpendLine sums up the input of some calls: "822k in over 60 calls · 0% cached · $2.06".
func SpendLine(s contexts.Spend) string {
	cached := If(s.CacheCounted > 0, Percent(float64(s.Cached)/float64(max(s.Input, 1)))+" cached")
	return termtext.JoinPresent(Dot, Tokens(s.Input)+" in over "+Plural(s.Calls, "call"), cached, SpendCost(s, s.Cost))
}

// PeakLine says how full a context got: "peak 21k of a 128k window".
func PeakLine(c *contexts.Context) string {
	return "peak " + Tokens(c.Peak) + If(c.Window > 0, " of a "+Tokens(c.Window)+" window")
}

// ContextName says whose a context is: its agent, or else the name of its first trace, and its last model.
func ContextName(c *contexts.Context) string {
	whose := cmp.Or(c.Agent, c.Series[0].Span.Trace().Root().Name())
	return termtext.JoinPresent(Dot, termtext.Clip(whose, NameWidth), termtext.Clip(c.Series[len(c.Series)-1].Span.Model(), NameWidth))
}
