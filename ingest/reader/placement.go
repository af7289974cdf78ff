package reader

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// A user's own log seldom says whether its input includes the cache, or its output the
// reasoning. One record whose part is larger than its whole shows that they do not, and that
// holds for the file's other records of that model under the same key. Like a guessed unit, the
// finding travels in the file's Syntax, and the block that led to it is decoded again.

// besidePart says that some records of a file list a part beside its whole.
type besidePart struct {
	whole field.Meaning // InputTokens or OutputTokens
	rank  uint8         // of the key that gave the whole
	model string
	// totalIsSum keeps a record whose total shows its part inside from those whose totals do not.
	totalIsSum bool
}

// LatePlacement is the doubt about a file that showed such a part only after its first blocks.
var LatePlacement = record.Doubt{
	Kind:    record.Assumed,
	Figures: record.OnUsage,
	Text:    "a file lists cached or reasoning tokens apart, but showed that late, so the totals of its first calls may be too low",
}

// placeParts adds to the counts of a flat record what its file has shown of their parts.
func (s *Builder) placeParts(r *count.Reported) {
	if r.HasCache() && s.isBeside(r, field.InputTokens, r.ShowsCacheBeside()) {
		r.CachePlacement = count.Beside
	}
	if r.Reasoning != 0 && s.isBeside(r, field.OutputTokens, r.ShowsReasoningBeside()) {
		r.ReasoningPlacement = count.Beside
	}
}

// isBeside reports whether the draft's part of a count is known to lie beside it. isShown says
// that the draft itself shows so.
func (s *Builder) isBeside(r *count.Reported, whole field.Meaning, isShown bool) bool {
	b := s.batch
	if isShown || len(b.besideParts) > 0 {
		part := besidePart{whole: whole, rank: s.ranks[whole], model: b.Text(s.Model), totalIsSum: r.Total == r.Input+r.Output}
		if slices.Contains(b.besideParts, part) {
			return true
		}
		if isShown && len(b.besideParts) < maxBesideParts {
			b.besideParts = append(slices.Clip(b.besideParts), part) // other goroutines read the earlier ones
		}
	}
	b.HasUnplacedPart = b.HasUnplacedPart || !isShown
	return isShown
}

// maxBesideParts bounds the findings of one file, since a model's name can be data.
const maxBesideParts = 64
