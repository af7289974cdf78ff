package reader

import (
	"errors"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/producer"
	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// HasUsage reports whether the draft was given an input, output or total count, even of zero.
func (s *Builder) HasUsage() bool {
	return s.Has(field.InputTokens) || s.Has(field.OutputTokens) || s.Has(field.TotalTokens)
}

// SetUsage is Set for all counts at once. The input includes the cache, and the output
// includes the reasoning.
func (s *Builder) SetUsage(usage record.Usage) {
	s.Usage = usage
	s.Total = usage.Input + usage.Output
	for m := range field.Meanings {
		if m.IsCount() {
			s.ranks[m] = topRank
		}
	}
}

// AddCount adds the count under a key of object, if there is one, to a sum of tokens.
func (s *Builder) AddCount(sum *uint32, object *fastjson.Value, key string) {
	value := s.batch.Value(object.Get(key))
	if scalar.IsBlank(value.Text) || value.Type == field.JSON {
		return
	}
	switch tokens, err := scalar.Count(value.Text); {
	case err != nil:
		s.refuseCount(key, value.Text, err)
	case *sum+tokens > record.MaxTokens:
		s.refuseCount("the sum with "+key, "", scalar.ErrTooLarge)
	default:
		*sum += tokens
	}
}

// Buckets gives an object of token counts that do not overlap, so that the input and the
// output are each the sum of several. They are not summed if the total shows that they do
// overlap. No later attribute overrides the result.
func (s *Builder) Buckets(usage *fastjson.Value) {
	s.Attributes("usage.", usage)
	var input, output uint32
	usage.GetObject().Visit(func(key []byte, _ *fastjson.Value) {
		name := bytestring.View(key)
		switch producer.BucketMeaning(name) {
		case field.InputTokens:
			s.AddCount(&input, usage, name)
		case field.OutputTokens:
			s.AddCount(&output, usage, name)
		}
	})
	if !s.HasUsage() {
		return
	}
	if s.Total != s.Usage.Input+s.Usage.Output {
		s.Usage.Input = max(s.Usage.Input, input)
		s.Usage.Output = max(s.Usage.Output, output)
	}
	s.ranks[field.InputTokens] = topRank
	s.ranks[field.OutputTokens] = topRank
	s.ranks[field.TotalTokens] = topRank
}

func (s *Builder) assignCount(key *Key, value Value) bool {
	text := value.Text
	tokens, err := scalar.Count(text)
	if err != nil {
		// A key such as "tokens" may hold something other than a count.
		if key.Meaning != field.TotalTokens || !errors.Is(err, scalar.ErrNotCount) {
			s.refuseCount(key.Text, text, err)
		}
		return false
	}
	switch key.Meaning {
	case field.InputTokens:
		s.Usage.Input = tokens
	case field.OutputTokens:
		s.Usage.Output = tokens
	case field.TotalTokens:
		s.Total = tokens
	case field.CacheRead:
		s.Usage.CacheRead = tokens
		if tokens == 0 {
			s.Flags |= record.NoCacheRead
		}
	case field.CacheWrite:
		s.Usage.CacheWrite = tokens
	case field.CacheWriteHour:
		s.Usage.CacheWriteHour = tokens
	case field.Reasoning:
		s.Usage.Reasoning = tokens
	default:
		panicNoField(key.Meaning)
	}
	return true
}

// refuseCount makes Done drop the draft, and reports the first count that cannot be right.
func (s *Builder) refuseCount(what, text string, cause error) {
	if !s.hasBadCount {
		s.batch.Skip("%s %s%s", what, quoteIfNumeric(text), cause)
	}
	s.hasBadCount = true
}

// reconcileUsage applies count.Reconcile, and reports whether the result is believable.
func (s *Builder) reconcileUsage(span *producer.Span) bool {
	var reported count.Reported
	reported.Usage = &s.Usage
	reported.Total = s.Total
	reported.HasInput = s.Has(field.InputTokens)
	reported.HasOutput = s.Has(field.OutputTokens)
	reported.MayBeCall = s.Kind.IsCall() || s.Kind == record.KindNone && (s.isFlat || s.Model != 0)
	if s.CacheBeside {
		reported.CachePlacement = count.Beside
	}
	if s.ReasoningBeside {
		reported.ReasoningPlacement = count.Beside
	}
	span.DescribeUsage(&reported)
	if s.isFlat && (reported.HasCache() || reported.Reasoning != 0) {
		s.placeParts(&reported)
	}
	count.Reconcile(&reported)
	if reported.Total > s.Usage.Input+s.Usage.Output && reported.HasInput && reported.HasOutput {
		s.Doubt(record.LargerTotal)
	}
	hasOnlyTotal := !reported.HasInput && !reported.HasOutput && s.Usage.Input > 0
	if hasOnlyTotal && s.Kind != record.KindEmbedding {
		doubt := record.OnlyTotal
		if s.Cost != 0 {
			doubt.Figures &^= record.OnCost
		}
		s.Doubt(doubt)
	}
	return s.Usage.Input <= record.MaxTokens && s.Usage.Output <= record.MaxTokens
}
