package price

import (
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/price/list"
	"github.com/tracewalk/tracewalk/model/record"
)

// bill is a call divided into the quantities that have a rate each. No token is in two of them.
type bill struct {
	rates *list.Rates
	// factor multiplies the rate of every token. It is that of the region.
	factor float64
	tokens [list.Parts]uint32
	media  [list.MediaKinds]uint32

	requests, webSearches, fileSearches uint32
}

// splitTokens divides a usage into parts that do not overlap. A part that is larger
// than its whole is cut to fit, so that no token is billed twice.
func (b *bill) splitTokens(u *record.Usage) {
	read := min(u.CacheRead, u.Input)
	write := min(u.CacheWrite, u.Input-read)
	hour := min(u.CacheWriteHour, write)
	reasoning := min(u.Reasoning, u.Output)
	b.tokens[list.Input] = u.Input - read - write
	b.tokens[list.CacheRead] = read
	b.tokens[list.CacheWrite] = write - hour
	b.tokens[list.CacheWriteHour] = hour
	b.tokens[list.Output] = u.Output - reasoning
	b.tokens[list.Reasoning] = reasoning
}

var partLabels = [list.Parts]string{"in", "cached", "cache write", "cache write 1h", "out", "reasoning"}

// mediaKinds has, for each kind of token that is not text, the measure that counts it and
// the part that it lies in.
var mediaKinds = [list.MediaKinds]struct {
	label   string
	measure field.Measure
	part    int
}{
	list.AudioInput:  {"audio in", field.AudioInput, list.Input},
	list.ImageInput:  {"image in", field.ImageInput, list.Input},
	list.VideoInput:  {"video in", field.VideoInput, list.Input},
	list.CachedAudio: {"cached audio", field.CachedAudio, list.CacheRead},
	list.CachedImage: {"cached image", field.CachedImage, list.CacheRead},
	list.AudioOutput: {"audio out", field.AudioOutput, list.Output},
	list.ImageOutput: {"image out", field.ImageOutput, list.Output},
	list.VideoOutput: {"video out", field.VideoOutput, list.Output},
}

// addMeasures counts the things that have a fee, and takes each kind of token that has a
// rate of its own out of its part.
func (b *bill) addMeasures(measures *record.Measures) {
	b.requests = max(measures[field.Requests].Count(), 1)
	b.webSearches = measures[field.WebSearches].Count()
	b.fileSearches = measures[field.FileSearches].Count()

	var counts [list.MediaKinds]uint32
	for kind := range counts {
		counts[kind] = measures[mediaKinds[kind].measure].Count()
	}
	// The counts of the input include what was cached.
	counts[list.AudioInput] -= min(counts[list.AudioInput], counts[list.CachedAudio])
	counts[list.ImageInput] -= min(counts[list.ImageInput], counts[list.CachedImage])
	for kind, count := range counts {
		if b.rates.MediaPerMillion[kind] != 0 {
			part := &b.tokens[mediaKinds[kind].part]
			b.media[kind] = min(count, *part)
			*part -= b.media[kind]
		}
	}
}

// basicDollars is the cost of the text and the requests, which is all that most calls have.
func (b *bill) basicDollars() float64 {
	var microdollars float64
	for part, tokens := range &b.tokens {
		microdollars += float64(tokens) * b.rates.PerMillion[part]
	}
	return microdollars*b.factor/1e6 + float64(b.requests)*b.rates.PerRequest
}

// extraDollars is the cost of all that basicDollars leaves out.
func (b *bill) extraDollars() float64 {
	var microdollars float64
	for kind, tokens := range &b.media {
		microdollars += float64(tokens) * b.rates.MediaPerMillion[kind]
	}
	searches := float64(b.webSearches)*b.rates.PerWebSearch + float64(b.fileSearches)*b.rates.PerFileSearch
	return microdollars*b.factor/1e6 + searches
}

// terms lists the products of tokens and rates, with the input first.
func (b *bill) terms() []model.Term {
	tokens := b.tokens
	perMillion := &b.rates.PerMillion
	// These parts are worth a term of their own only at a rate of their own.
	for part, whole := range map[int]int{list.Reasoning: list.Output, list.CacheWriteHour: list.CacheWrite} {
		if perMillion[part] == perMillion[whole] {
			tokens[whole] += tokens[part]
			tokens[part] = 0
		}
	}
	var terms []model.Term
	add := func(part int, label string, count uint32, rate float64) {
		if count > 0 {
			isOutput := part == list.Output || part == list.Reasoning
			terms = append(terms, model.Term{Label: label, Tokens: int64(count), PerMillion: rate * b.factor, Output: isOutput})
		}
	}
	for part, count := range tokens {
		add(part, partLabels[part], count, perMillion[part])
		for kind, media := range mediaKinds {
			if media.part == part {
				add(part, media.label, b.media[kind], b.rates.MediaPerMillion[kind])
			}
		}
	}
	return terms
}

// fees lists the charges that are not for tokens.
func (b *bill) fees() []model.Fee {
	var fees []model.Fee
	for _, fee := range []model.Fee{
		{Label: "request", Count: int64(b.requests), Each: b.rates.PerRequest},
		{Label: "web search", Count: int64(b.webSearches), Each: b.rates.PerWebSearch},
		{Label: "file search", Count: int64(b.fileSearches), Each: b.rates.PerFileSearch},
	} {
		if fee.Count > 0 && fee.Each > 0 {
			fees = append(fees, fee)
		}
	}
	return fees
}
