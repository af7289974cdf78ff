package report

import (
	"context"
	"iter"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// Reading is what the read command shows.
type Reading struct {
	// Conversations may come with an error, which is reported once the output is complete.
	Conversations iter.Seq2[*conversation.Conversation, error]
	// Sought are the words and phrases that the traces were chosen by.
	Sought []string
}

// Read writes conversations. Plain text always has their words, and the other forms only
// if the policy lets content through.
func Read(ctx context.Context, out Output, r Reading) error {
	policy := out.Privacy
	policy.Content = policy.Content || out.Form == Text
	return out.write(readReport{Reading: r, transcriber: newTranscriber(policy, out.MaxChars, r.Sought), ctx: ctx, policy: policy})
}

type readReport struct {
	withoutRecords
	Reading
	transcriber
	policy privacy.Policy
	ctx    context.Context
}

func (r readReport) Compose(p *document.Page) {
	if p.Medium().Folds && r.maxChars == UsualChars {
		r.maxChars = foldedChars
	}
	var shown, silent int
	for c, err := range r.Conversations {
		p.FailAtEnd(err)
		if p.Failed() {
			return
		}
		if len(c.Entries) == 0 {
			silent += len(c.Traces)
			continue
		}
		if shown > 0 {
			p.Add(document.Divider{})
		}
		shown++
		p.Add(heading(2, termtext.Strong, conversationLine(c)), document.Gap{}, r.transcript(p, c))
		addScoreNotes(p, c.Traces, r.policy.Content)
	}
	if shown > 0 && (silent > 0 || !r.showsText) {
		p.Add(document.Gap{})
	}
	if silent > 0 {
		p.Add(paragraph(termtext.Muted, "No messages are recorded in "+wording.Plural(silent, wording.If(shown > 0, "more ")+"trace")+
			". "+wording.WhyNoMessages+"; tracewalk tree shows the steps."))
	}
	if shown > 0 && !r.showsText {
		p.Add(paragraph(termtext.Muted, "The text is left out. Add --content to include it."))
	}
}

func conversationLine(c *conversation.Conversation) string {
	totals := c.Totals()
	name := wording.ConversationName(c, termtext.Line(c.ID))
	return dotted(name, wording.Stamp(c.Traces[0].Start()), wording.Plural(totals.Calls, "call"), wording.Cost(totals))
}

func (r readReport) transcript(p *document.Page, c *conversation.Conversation) document.Transcript {
	problems := r.problemFinder(p, c)
	transcript := make(document.Transcript, len(c.Entries))
	for i := range c.Entries {
		speech := r.speech(&c.Entries[i])
		if span, ok := c.EndedStep(i); ok {
			speech.Cost = wording.If(span.IsCall(), wording.Cost(span.Own()))
			speech.Problems = problems(span, &c.Entries[i])
		}
		transcript[i] = speech
	}
	return transcript
}

// problemFinder returns a function that lists what is wrong with a step. A failure has its
// message, unless the step's entry already says that.
func (r readReport) problemFinder(p *document.Page, c *conversation.Conversation) func(model.Span, *conversation.Entry) []termtext.Badge {
	set, err := analysis.SetOf(r.ctx, c)
	p.FailAtEnd(err)
	withLoops := map[model.TraceKey]*analysis.Analysis{}
	for i, trace := range set.Traces {
		if set.HasLoop(i) {
			withLoops[trace.Key()] = set.Analyse(i)
		}
	}
	return func(span model.Span, e *conversation.Entry) []termtext.Badge {
		badges := wording.ProblemBadges(withLoops[span.Trace().Key()], span)
		if span.Failed() && e.Text == "" {
			detail, err := p.Detail(span)
			p.FailAtEnd(err)
			message := wording.ErrorMessage(span, detail, r.policy.PassedOn, messageWidth)
			badges[0].Text = termtext.JoinPresent(": ", badges[0].Text, message)
		}
		return badges
	}
}
