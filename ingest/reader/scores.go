package reader

import (
	"strconv"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// maxComment bounds the bytes that are kept of a score's comment.
const maxComment = 4000

// Score is a score as a format gives it. Its texts may point into the record.
type Score struct {
	Name    string
	Value   string // a number, a boolean or a label
	Label   string
	Comment string
	ID      string // see record.Score.ID
	Time    int64
	// Subject may be left without ids by a format that gives the score to a Builder.
	Subject   record.Subject
	IsAverage bool

	seal string
}

// Scalar returns the text of a JSON string, number or boolean, or else "". Unlike the text
// of a Value, it outlasts the next call.
func Scalar(v *fastjson.Value) string {
	if v == nil {
		return ""
	}
	switch v.Type() {
	case fastjson.TypeString:
		return string(v.GetStringBytes())
	case fastjson.TypeNumber, fastjson.TypeTrue, fastjson.TypeFalse:
		return v.String()
	default:
		return ""
	}
}

// Subject returns the subject with the ids of a trace and a span. Either may be empty.
func (b *Batch) Subject(trace, span string) record.Subject {
	const hexDigits = 32
	if id, isMLflow := strings.CutPrefix(trace, "tr-"); isMLflow && len(id) == hexDigits {
		trace = id
	}
	return record.Subject{Trace: b.TraceID(trace), Span: b.SpanID(span)}
}

// AddScore adds a score that is a record of its own. No draft may be under way.
func (b *Batch) AddScore(score Score) {
	if score.Subject.IsUnnamed() {
		b.SkipScore("a score names no trace or span")
		return
	}
	s := b.Span()
	s.AddScore(score)
	s.DoneScores()
}

// DoneScores finishes a draft that is no span, and only carries scores.
func (s *Builder) DoneScores() {
	s.takePendingScores()
	s.Record = record.Record{Trace: s.Trace, ID: s.ID, Labels: record.Labels{Flags: record.Attachment}}
	s.OnlyScores = true
	if len(s.Scores) == 0 {
		s.Drop()
	}
}

var skippedScore = record.Doubt{Kind: record.Skipped, Figures: record.OnScores, Text: "{score was|scores were} skipped"}

// SkipScore is Skip for a score, which bears on no other figure.
func (b *Batch) SkipScore(cause string) {
	b.Faults = append(b.Faults, Fault{Offset: b.Offset, Cause: cause, Doubt: skippedScore})
}

// AddScore gives the draft a score. Unless that names its subject, it rates the draft's span.
func (s *Builder) AddScore(given Score) {
	score := record.Score{
		Name:      strings.Clone(shortened(strings.TrimSpace(given.Name))),
		Comment:   strings.Clone(strings.ToValidUTF8(given.Comment[:min(len(given.Comment), maxComment)], "")),
		Time:      given.Time,
		Subject:   given.Subject,
		ID:        record.KeyOf(given.ID),
		IsAverage: given.IsAverage,
	}
	if len(given.Comment) > maxComment {
		score.Comment += ellipsis
	}
	score.Unseal(given.seal)
	setScoreValue(&score, given.Value)
	setScoreValue(&score, given.Label)
	switch {
	case score.Name == "":
		s.batch.SkipScore("a score has no name")
	case !score.HasNumber && score.Label == "":
		s.batch.SkipScore("a score has neither a number nor a label")
	default:
		s.Scores = append(s.Scores, score)
	}
}

// setScoreValue takes text for the score's number, if it is one and the score has none, and
// otherwise for its label.
func setScoreValue(score *record.Score, text string) {
	text = strings.TrimSpace(text)
	// As a label, "none" may be a level, as of toxicity.
	if scalar.IsBlank(text) && text != "none" {
		return
	}
	number, isNumber := scoreNumber(text)
	switch {
	case isNumber && !score.HasNumber:
		score.Number = number
		score.HasNumber = true
	case strings.EqualFold(text, "true"), strings.EqualFold(text, "false"):
		score.Label = strconv.FormatBool(strings.EqualFold(text, "true"))
	default:
		score.Label = strings.Clone(shortened(text))
	}
}

// scoreNumber reads a number, or a percentage as a fraction.
func scoreNumber(text string) (float64, bool) {
	if percent, isPercent := strings.CutSuffix(text, "%"); isPercent {
		text = strings.TrimSpace(percent) + "e-2"
	}
	if _, isNumber := scalar.Number(text); !isNumber {
		return 0, false
	}
	// This is exact to the last digit, so a score equals a limit that is written the same.
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil
}

// pendingScores are those whose parts are still coming, as attributes.
type pendingScores struct {
	prefixes []string // of the keys of each score
	scores   []Score
}

// addScorePart takes an attribute such as "gen_ai.evaluation.name" or "evaluations.0.evaluation.label".
func (s *Builder) addScorePart(key, text string) {
	dot := strings.LastIndexByte(key, '.')
	prefix := key[:max(dot, 0)]
	if key == field.ScoreSealKey || strings.Contains(key, "gen_ai.") {
		prefix = ""
	}
	if s.pending == nil {
		s.pending = new(pendingScores)
	}
	score := s.pending.withPrefix(prefix)
	text = strings.Clone(text)
	switch part := key[dot+1:]; {
	case key == field.ScoreSealKey:
		score.seal = text
	case part == "name":
		score.Name = text
	case part == "score", part == "value":
		score.Value = text
	case part == "label":
		score.Label = text
	case part == "explanation":
		score.Comment = text
	case part == "identifier":
		score.ID = text
	}
}

// withPrefix returns the score whose keys have a prefix, and adds it if there is none. The
// parts of a score mostly come together, so the search begins with the newest.
func (p *pendingScores) withPrefix(prefix string) *Score {
	for i := len(p.prefixes) - 1; i >= 0; i-- {
		if p.prefixes[i] == prefix {
			return &p.scores[i]
		}
	}
	wholeTrace := strings.Contains(prefix, "trace.") || strings.Contains(prefix, "session.")
	p.prefixes = append(p.prefixes, prefix)
	p.scores = append(p.scores, Score{Subject: record.Subject{WholeTrace: wholeTrace}})
	return &p.scores[len(p.scores)-1]
}

// takePendingScores adds the scores whose parts have been given.
func (s *Builder) takePendingScores() {
	if s.pending != nil {
		s.addScores(s.pending)
		s.pending = nil
	}
}

func (s *Builder) addScores(pending *pendingScores) {
	for _, score := range pending.scores {
		isRemark := score.Comment != "" && score.Value == "" && score.Label == ""
		// Earlier releases left a score's name out of their copies, and kept its number.
		isLeftOver := s.seal != "" && score.Name == ""
		if !isRemark && !isLeftOver {
			score.Subject.Call = s.eventCall
			s.AddScore(score)
		}
	}
}

// BindScores makes the draft's span the subject of those of its scores that name no trace
// or span. It is called once the draft has its final ids.
func (d *Draft) BindScores() {
	for i := range d.Scores {
		if of := &d.Scores[i].Subject; of.Trace == 0 && of.Span == 0 && of.Session == 0 {
			of.Trace = d.Trace
			of.Span = d.ID
		}
	}
}
