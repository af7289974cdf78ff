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
	*record.Usage // of the record itself
	Total         uint32
	// HasInput and HasOutput tell a count of zero from a missing one.
	HasInput, HasOutput                bool
	CachePlacement, ReasoningPlacement Placement
	// MayBeCall is false if a total alone would be the size of something else, such as a
	// document or a tool's result.
	MayBeCall bool
	// HidesReasoning says that the model's reasoning may show in the total alone.
	HidesReasoning bool
}

// HasCache reports whether any tokens were read from a cache or written to one.
func (r *Reported) HasCache() bool { return r.cache() != 0 }

func (r *Reported) cache() uint32 { return r.CacheRead + max(r.CacheWrite, r.CacheWriteHour) }

// ShowsCacheBeside reports whether the record proves that its producer lists the cache beside the input.
func (r *Reported) ShowsCacheBeside() bool { return r.Input != 0 && r.cache() > r.Input }

// ShowsReasoningBeside is the same for the reasoning. It asks for twice the output, since a gateway
// may count the two with different tokenizers.
func (r *Reported) ShowsReasoningBeside() bool { return r.Output != 0 && r.Reasoning > 2*r.Output }

// Reconcile makes the record's input include the cache and its output the reasoning, and
// changes the other counts to match. No reported count may exceed record.MaxTokens; the results may.
func Reconcile(r *Reported) {
	input := r.Input
	output := r.Output
	reasoning := r.Reasoning
	cacheWrite := max(r.CacheWrite, r.CacheWriteHour)
	cache := r.cache()
	totalIsSum := r.Total == input+output
	cacheBeside := r.CachePlacement.isBeside(totalIsSum)
	reasoningBeside := r.ReasoningPlacement.isBeside(totalIsSum)

	if r.Total > input+output {
		// The gap is what the total holds beyond the input and the output.
		gap := r.Total - input - output
		mayHideReasoning := (r.HidesReasoning || reasoningBeside) && reasoning == 0
		cacheIsInInput := !cacheBeside && cache <= input
		switch {
		case !r.HasInput && (r.HasOutput || r.MayBeCall):
			// A total with no parts is taken as input, the cheaper side, so its cost is a floor.
			input = gap
		case !r.HasOutput && r.HasInput && !cacheBeside:
			output = gap
			reasoningBeside = false
		case gap == cache:
			cacheBeside = true
		case gap == reasoning:
			reasoningBeside = true
		case gap == cache+reasoning:
			cacheBeside = true
			reasoningBeside = true
		case mayHideReasoning && cacheIsInInput && r.HasOutput:
			reasoning = gap
			reasoningBeside = true
		}
	}

	// A part that is larger than its whole cannot be inside it.
	if cacheBeside || cache > input {
		input += cache
	}
	if reasoningBeside || reasoning > output {
		output += reasoning
	}
	r.Input = input
	r.Output = output
	r.CacheWrite = cacheWrite
	r.Reasoning = reasoning
}

func (p Placement) isBeside(totalIsSum bool) bool {
	return p == Beside || p == LikelyBeside && !totalIsSum
}
