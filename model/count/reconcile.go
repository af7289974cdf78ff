package count

import "github.com/tracewalk/tracewalk/model/record"

// Producers disagree on what their counts include. OpenAI's input includes the cache and
// its output the reasoning. Anthropic lists the cache beside the input, and Gemini lists
// the reasoning beside the output, or shows it only in the total. Gateways pass on either
// style under either's keys. This rule brings the counts of one record into OpenAI's form.

// Placement says whether a part of a count, such as the cached tokens of the input, is
// reported inside that count or beside it.
type Placement uint8

// The placements, from the weakest evidence to the strongest.
const (
	Unstated     Placement = iota // the numbers decide
	LikelyBeside                  // beside, unless the total is just input plus output
	Beside
)

// Reported is the token counts of one record as its producer wrote them.
type Reported struct {
	record.Usage
	Total uint32
	// HasInput and HasOutput tell a count of zero from a missing one.
	HasInput, HasOutput                bool
	CachePlacement, ReasoningPlacement Placement
	// MayBeCall is false if a total alone would be the size of something else, such as a
	// document or a tool's result.
	MayBeCall bool
	// HidesReasoning says that the model's reasoning may show in the total alone.
	HidesReasoning bool
}

// Reconcile returns the usage in which the input includes the cache, and the output
// includes the reasoning. No reported count may exceed record.MaxTokens; the result may.
func Reconcile(r Reported) record.Usage {
	r.CacheWrite = max(r.CacheWrite, r.CacheWriteHour)
	sum := r.Input + r.Output
	if r.Total != sum {
		r.CachePlacement = r.CachePlacement.confirmed()
		r.ReasoningPlacement = r.ReasoningPlacement.confirmed()
	}
	if r.Total > sum {
		r.explainGap(r.Total - sum)
	}
	// A part that is larger than its whole cannot be inside it.
	if r.CachePlacement == Beside || r.cache() > r.Input {
		r.Input += r.cache()
	}
	if r.ReasoningPlacement == Beside || r.Reasoning > r.Output {
		r.Output += r.Reasoning
	}
	return r.Usage
}

func (p Placement) confirmed() Placement {
	if p == LikelyBeside {
		return Beside
	}
	return p
}

func (r *Reported) cache() uint32 { return r.CacheRead + r.CacheWrite }

// explainGap finds out what the total holds beyond the input and the output.
func (r *Reported) explainGap(gap uint32) {
	switch {
	case !r.HasInput && (r.HasOutput || r.MayBeCall):
		// A total with no parts is taken as input, the cheaper side, so its cost is a floor.
		r.Input = gap
	case !r.HasOutput && r.HasInput && r.CachePlacement != Beside:
		r.Output = gap
		r.ReasoningPlacement = Unstated
	case gap == r.cache():
		r.CachePlacement = Beside
	case gap == r.Reasoning:
		r.ReasoningPlacement = Beside
	case gap == r.cache()+r.Reasoning:
		r.CachePlacement = Beside
		r.ReasoningPlacement = Beside
	case r.gapIsUnlistedReasoning():
		r.Reasoning = gap
		r.ReasoningPlacement = Beside
	}
}

// gapIsUnlistedReasoning reports whether reasoning is the only thing that the total can
// hold beyond the listed counts.
func (r *Reported) gapIsUnlistedReasoning() bool {
	mayReason := r.HidesReasoning || r.ReasoningPlacement == Beside
	cacheIsInInput := r.CachePlacement != Beside && r.cache() <= r.Input
	return mayReason && cacheIsInInput && r.Reasoning == 0 && r.HasOutput
}
