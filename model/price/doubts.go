package price

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/price/list"
	"github.com/tracewalk/tracewalk/model/record"
)

// doubts has a doubt for each billing fact of a call that its list price leaves out. A
// user's price is taken to cover them all.
func (t *tariff) doubts(charge *model.Charge, b *bill) []record.Doubt {
	billing := charge.Billing
	if billing == nil || t.source != model.PriceList {
		return nil
	}
	var doubts []record.Doubt
	noRate := func(what, outcome string) {
		text := "{call has|calls have} " + what + ", for which " + t.listing.Model + " has no rate" + outcome + "; try --price"
		doubts = append(doubts, record.Doubt{Kind: record.Unread, Figures: record.OnCost, Text: text})
	}
	if billing.ServiceTier != "" && t.serviceTierRates(charge) == nil {
		noRate(describeTier(billing.ServiceTier), t.firstDate(billing.ServiceTier)+", so the standard one is used")
	}
	if billing.Region != "" && t.listing.Regions[billing.Region] == 0 {
		noRate("a region", ", so the global one is used")
	}
	if b.webSearches > 0 && b.rates.PerWebSearch == 0 {
		noRate("web searches", ", so cost is too low")
	}
	if b.fileSearches > 0 && b.rates.PerFileSearch == 0 {
		noRate("file searches", ", so cost is too low")
	}
	for kind, media := range &mediaKinds {
		if billing.Measures[media.measure] != 0 && b.rates.MediaPerMillion[kind] == 0 && !t.listing.plainRateCovers(kind) {
			noRate(media.measure.Row().Title, ", so that of text is used")
		}
	}
	if billing.ResponseCache == field.PossibleCacheHit {
		doubts = append(doubts, possibleCacheHit)
	}
	if b.requests > 1 && t.listing.Standard.InForce(cmp.Or(charge.At, t.today), charge.Usage.Input/b.requests).Above > 0 {
		doubts = append(doubts, sumOfLongRequests)
	}
	return doubts
}

var possibleCacheHit = record.Doubt{
	Kind: record.Assumed, Figures: record.OnCost,
	Text: "{call is|calls are} marked as a cache hit with no cost, and priced in full; " +
		"if a gateway answered, try --field cache_hit=response_cache_hit",
}

var sumOfLongRequests = record.Doubt{
	Kind: record.Assumed, Figures: record.OnCost,
	Text: "{row sums|rows sum} requests of which some were long enough for a higher rate, so cost is too low",
}

// describeTier names only the tiers that vendors have, since a doubt is passed on.
func describeTier(tier string) string {
	if slices.Contains([]string{"batch", "flex", "priority", "fast", "ultrafast", "scale"}, tier) {
		return "the " + tier + " tier"
	}
	return "a service tier"
}

// firstDate says when the rates of a service tier begin, or is "" if there are none.
func (t *tariff) firstDate(tier string) string {
	schedule := t.listing.ServiceTiers[tier]
	if len(schedule) == 0 {
		return ""
	}
	return " before " + utc(schedule[0].Since, time.DateOnly)
}

// plainRateCovers reports whether a kind of token that has no rate of its own is known to
// cost the same as the rest of its part. Images and video in a prompt do everywhere, and
// audio does at Google. The output rate of a model that makes only images or speech is theirs.
func (l *Listing) plainRateCovers(kind int) bool {
	switch kind {
	case list.AudioInput:
		return l.Provider == "google"
	case list.AudioOutput:
		return strings.HasSuffix(l.Model, "-tts")
	case list.ImageOutput:
		return strings.HasPrefix(l.Model, "gpt-image-")
	case list.VideoOutput:
		return false
	}
	return true
}
