package reader

import (
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/producer"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// billingClues is what a Builder was given of a call's bill that has no field in a record.
type billingClues struct {
	// upstreamCost is what the provider behind a gateway charged.
	upstreamCost float64
	// costIsZero says that the record gives a cost of zero.
	costIsZero bool
	// isInOtherCurrency says that the record names a currency other than dollars.
	isInOtherCurrency bool
	// keyNamesDollars says that the key of the cost does, as "cost_usd".
	keyNamesDollars bool
	// iterations is the list of that name in Anthropic's usage.
	iterations []*fastjson.Value
}

// Billing gives the billing facts in a provider's usage object, which may be nil. It adds no details.
func (s *Builder) Billing(usage *fastjson.Value) {
	usage.GetObject().Visit(func(key []byte, v *fastjson.Value) { s.BillingMember(bytestring.View(key), v) })
}

// BillingMember is Billing for one member of the object.
func (s *Builder) BillingMember(key string, v *fastjson.Value) {
	if key == "iterations" {
		s.Iterations(v)
	} else {
		producer.ScanBilling(key, v, s.Fact)
	}
}

// Fact is AttributeJSON without the detail, for a key that the field table has.
func (s *Builder) Fact(key string, v *fastjson.Value) {
	if v != nil {
		s.Assign(s.Key(key), s.batch.Value(v))
	}
}

// Iterations gives the list of that name in Anthropic's usage, which may be nil. Done adds
// a draft for each call to an advisor in it.
func (s *Builder) Iterations(list *fastjson.Value) {
	if list != nil {
		s.billing.iterations = list.GetArray()
	}
}

// HasIterations reports whether the draft was given such a list.
func (s *Builder) HasIterations() bool { return len(s.billing.iterations) != 0 }

// SetWord gives a measure a word that no attribute overrides.
func (s *Builder) SetWord(measure field.Measure, word string) {
	s.Measures[measure] = record.Amount(s.batch.Symbol(word))
	s.measureRanks[measure] = topRank
}

// deriveOwnKey adds the provider's bill to the gateway's fee where the user brought their own
// key. Otherwise the gateway's cost already includes it.
func (s *Builder) deriveOwnKey() {
	if s.Measures[field.OwnKey] != 0 || s.UsedKey(s.Key("byok_usage_inference")) {
		s.Cost += s.billing.upstreamCost
		s.Measures[field.OwnKey] = 0
	}
}

// deriveCacheHit settles whose cache a bare "cache_hit" means. A gateway that answered from
// its own gives a cost of zero. A cost, or a count of cached tokens, shows that it was the
// provider's prompt cache. On a span with no usage it is some other cache.
func (s *Builder) deriveCacheHit() {
	hit := &s.Measures[field.ResponseCache]
	if s.batch.Text(hit.Word()) != field.PossibleCacheHit {
		return
	}
	switch {
	case s.Cost != 0 || !s.HasUsage():
		*hit = 0
	case s.billing.costIsZero:
		s.SetWord(field.ResponseCache, field.CacheHit)
	case s.Usage.CacheRead != 0:
		*hit = 0
	}
}

// addAdvisorCalls follows a finished draft with one for each call that it made to an advisor.
// They are its siblings, since a call below another could be taken for a repeat of it.
func (s *Builder) addAdvisorCalls() {
	b := s.batch
	main := *s.Draft
	var calls uint32
	for _, iteration := range s.billing.iterations {
		if !producer.IsAdvice(iteration) {
			continue
		}
		calls++
		advice := main
		advice.SideCall = calls
		advice.ID = count.AdviceID(main.ID, calls)
		if main.Call != 0 {
			advice.Call = main.Call.With(uint64(advice.SideCall))
		}
		advice.Labels = record.Labels{
			Name: b.Symbol("advisor"), Kind: record.KindChat, Flags: main.Flags&^(record.Failed|record.Running) | record.Advice,
			Model: b.Symbol(b.Value(iteration.Get("model")).Text), Provider: main.Provider, Address: main.Address, Service: main.Service,
		}
		advice.Usage = s.iterationUsage(iteration)
		advice.Cost = 0
		advice.Measures = record.Measures{field.Region: main.Measures[field.Region]}
		if tier := main.Measures[field.ServiceTier]; b.Text(tier.Word()) == "batch" {
			advice.Measures[field.ServiceTier] = tier
		}
		b.Drafts = append(b.Drafts, advice)
		if b.detailed {
			b.Details = append(b.Details, record.Detail{})
		}
	}
}

func (s *Builder) iterationUsage(iteration *fastjson.Value) record.Usage {
	var usage record.Usage
	s.AddCount(&usage.Output, iteration, "output_tokens")
	s.AddCount(&usage.CacheRead, iteration, "cache_read_input_tokens")
	s.AddCount(&usage.CacheWrite, iteration, "cache_creation_input_tokens")
	s.AddCount(&usage.CacheWriteHour, iteration.Get("cache_creation"), "ephemeral_1h_input_tokens")
	usage.Input = usage.CacheRead + usage.CacheWrite
	s.AddCount(&usage.Input, iteration, "input_tokens")
	return usage
}

// SumsPeriod marks a row of Anthropic's usage reports, which sums an unknown number of requests.
// Long requests have rows of their own, with a window such as "200k - 1M", and take the higher rate.
func (s *Builder) SumsPeriod(contextWindow string) {
	if !strings.HasPrefix(contextWindow, "200") && !strings.HasPrefix(contextWindow, ">") {
		s.Flags |= record.Summed
	}
	s.Doubt(record.SumOfRequests)
}
