package report

import (
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// addEvidence adds a trace's conversation and tree, in a form that can fold them away. Its
// reader cannot run other commands to see them.
func (w whyReport) addEvidence(p *document.Page, a *analysis.Analysis, bill *contexts.Bill) {
	trace := a.Trace()
	said, err := conversation.Read(w.ctx, []model.Trace{trace})
	p.FailAtEnd(err)
	if said != nil && len(said.Entries) > 0 {
		reader := readReport{transcriber: newTranscriber(w.policy, foldedChars, nil), policy: w.policy, ctx: w.ctx}
		addSection(p, "What was said", reader.transcript(p, said))
	}

	withoutText := w.policy
	withoutText.Content = false // the conversation has it
	tree := &treeReport{selection: query.Only(trace.Snapshot(), trace), policy: withoutText, watch: w.watch, additions: bill.Additions()}
	addSection(p, "The steps", tree.treeOf(p, a))
	p.Add(paragraph(termtext.Muted, wording.Spending(trace.Totals())))
}
