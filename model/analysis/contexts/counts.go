package contexts

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model/record"
)

// advanceByCounts moves on to the current call by its input and by the spans that ran before it.
func (r *replayer) advanceByCounts() change {
	var cut Cut
	if !r.before.isCompacted {
		r.dropReasoning()
	}
	if r.room() < 0 {
		cut = r.makeRoom()
	}
	changed := change{cut: cut, kept: r.total}
	if cut == Compaction {
		r.addSummary()
		return changed
	}
	rest := r.arrivalsBySpans()
	if cut == Trim {
		markEstimated(rest)
	}
	r.fill([]arrival{{source: r.newSource(Assistant, "", r.before.span)}}, rest)
	return changed
}

// makeRoom takes out what a call with less input than the one before must have lacked.
func (r *replayer) makeRoom() Cut {
	const slight = 50 // as one part in so many
	excess := -r.room()
	isReply := func(h *holding) bool { return h.source.Kind == Assistant }
	everything := func(*holding) bool { return true }
	switch {
	case r.before.isCompacted:
	case !r.before.sameTurn(r.step) && excess <= r.sum(isReply):
		r.shrink(excess, isReply) // their thinking, which Claude does not count apart
		return NoCut
	case r.isDeepFall():
	case !r.before.sameModel(r.step), excess*slight < r.total && excess < r.before.reply()+shortestCached/4:
		r.shrink(excess, everything) // the same history, counted or worded a little differently
		return NoCut
	default:
		r.trim()
		return Trim
	}
	r.compact()
	return Compaction
}

func (r *replayer) isDeepFall() bool { return isDeepFall(r.chain[0], r.before, r.step) }

// isDeepFall reports whether a call lacks over half of what the one before had gained since the first.
func isDeepFall(first, before, s *step) bool {
	history := before.input() - first.input()
	fall := before.input() - s.input()
	return fall > max(history/2, before.input()/10)
}

// compact keeps the opening, and whatever else the call read from the cache.
func (r *replayer) compact() {
	cached := int64(min(r.step.usage.CacheRead, r.step.usage.Input))
	var end int64
	r.remove(func(h *holding) bool {
		end += h.tokens
		return !h.isOpening && end > cached
	})
	if r.room() < 0 { // the opening had a history of its own
		r.shrink(r.total-cached, func(*holding) bool { return true })
	}
}

func (r *replayer) addSummary() {
	if r.before.isCompacted {
		summary := r.newSource(Summary, "", r.step.span)
		summary.Estimated = true // what the program attaches again is in it too
		r.add(holding{source: summary, tokens: r.room()})
	} else {
		r.addOther(Remainder, r.room())
	}
}

// trim drops the oldest holdings that lie after the opening and the cached prefix, as programs
// do. What came in at the same time hides a little of the fall, so one that is nearly gone is gone.
func (r *replayer) trim() {
	const nearlyGone = 5 // as one part in so many
	cached := int64(r.step.usage.CacheRead)
	var end int64
	for i := 0; i < len(r.held) && r.room() < 0; i++ {
		h := &r.held[i]
		end += h.tokens
		if h.isOpening || end <= cached {
			continue
		}
		left := h.tokens + r.room()
		if left*nearlyGone < h.tokens {
			left = 0
		}
		h.source.Estimated = true
		r.resize(h, left)
	}
	r.remove(func(h *holding) bool { return h.tokens == 0 })
	if r.room() < 0 {
		r.shrink(-r.room(), func(*holding) bool { return true })
	}
}

// arrivalsBySpans lists the results that came since the earlier call, and the prompt of a new turn.
func (r *replayer) arrivalsBySpans() (arrivals []arrival) {
	results := r.before.results
	isMeasured := len(results) > 1 && slices.ContainsFunc(results, func(each result) bool { return each.Result.Chars > 0 })
	isNewTurn := !r.before.sameTurn(r.step)
	isMixed := slices.ContainsFunc(results, func(each result) bool { return each.name() != results[0].name() })
	if isMixed && !isMeasured {
		return []arrival{{source: r.newSource(Other, Parallel, results[0].span)}}
	}
	for _, each := range results {
		kind := Document
		if each.span.IsTool() {
			kind = ToolResult
		}
		source := r.newSource(kind, each.name(), each.span)
		source.content = each.content()
		arrivals = append(arrivals, arrival{source: source, chars: each.chars(isMeasured)})
	}
	if isNewTurn {
		arrivals = append(arrivals, arrival{source: r.newSource(User, "", r.step.span.Trace().Root()), chars: usualPromptChars})
	}
	return arrivals
}

// These weigh a prompt against the results that come with it, where their texts were not read.
const (
	usualPromptChars = 200
	usualResultChars = 4000
)

// chars weighs a result against the others, and against a new turn's prompt.
func (r result) chars(isMeasured bool) int {
	switch {
	case isMeasured:
		return r.Result.Chars
	case r.span.Failed():
		return usualPromptChars
	}
	return usualResultChars
}

func (r result) name() string { return cmp.Or(r.span.Tool(), r.span.Name()) }

// content is what Source.content says.
func (r result) content() uint64 {
	if r.Input.Digest == 0 || r.Result.Digest == 0 {
		return 0
	}
	return uint64(record.KeyOf(r.name()).With(r.Input.Digest, r.Result.Digest))
}
