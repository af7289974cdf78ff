package detail_test

import (
	"strings"
	"testing"
	"time"

	"charm.land/bubbles/v2/key"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/tui/detail"
	"github.com/tracewalk/tracewalk/tui/view"
	"github.com/tracewalk/tracewalk/tui/view/viewtest"
)

// paneView makes a view of a pane, which shows the first span of the first trace.
type paneView struct {
	*detail.Pane
	env      *view.Env
	revealed bool
}

func (v *paneView) Refresh() {
	trace := v.env.Snapshot.ByTime()[0]
	subject := detail.Subject{Span: trace.Root(), Analysis: analysis.Analyse(trace), Revealed: v.revealed}
	v.Show(subject, v.env.Width, v.env.Height)
}

func (v *paneView) Render() []string     { return v.Pane.Render(false) }
func (v *paneView) Mouse(view.Mouse)     {}
func (v *paneView) Hints() []key.Binding { return nil }

func open(t *testing.T, snapshot *model.Snapshot, width, height int) (*viewtest.Driver, *paneView) {
	env := viewtest.NewEnv(snapshot, width, height)
	v := &paneView{Pane: detail.New(env), env: env}
	return viewtest.Open(t, env, v), v
}

func call(attributes ...string) modeltest.Span {
	return modeltest.Span{
		ID: "a", Name: "ask", Model: "m", Provider: "acme", In: 1000, Out: 100,
		Start: time.Second, End: 3 * time.Second, Attributes: attributes,
	}
}

func TestACallShowsItsCostTimeAndModel(t *testing.T) {
	d, _ := open(t, modeltest.Snapshot(call("temperature", "0.25")), 100, 30)
	d.Shows("ask", "span a", "cost", "$0.0045", "time", "2.00s", "not recorded", "m at acme", "attributes", "temperature", "0.25")
}

func TestContentShowsOnlyWhileRevealed(t *testing.T) {
	d, v := open(t, modeltest.Snapshot(call("prompt", "a secret")), 100, 30)
	d.Shows("1 field hidden").Lacks("a secret")
	v.revealed = true
	d.Refresh().Shows("a secret").Lacks("hidden")
	v.revealed = false
	v.Refresh()
	d.Lacks("a secret") // at once, before the body has been read again
}

func TestScrollingStopsAtBothEnds(t *testing.T) {
	d, _ := open(t, modeltest.Snapshot(call("temperature", "0.25")), 100, 4)
	top := d.Text()
	d.Lacks("temperature").Press("G j j").Shows("temperature").Press("k").Lacks("temperature")
	if got := d.Press("g k").Text(); got != top {
		t.Errorf("got\n%s\nwant\n%s", got, top)
	}
}

func TestAPhraseIsFoundAndHighlightedAcrossALineEnd(t *testing.T) {
	prompt := strings.Repeat("filler\n", 50) + "the Return\nwindow closed"
	d, v := open(t, modeltest.Snapshot(call("prompt", prompt)), 60, 10)
	v.revealed = true
	d.Filter(`"return window"`)
	styled := strings.Join(v.Render(), "\n")
	match := d.Env.Theme.Match
	for _, want := range []string{"the " + match.Render("Return"), match.Render("window") + " closed"} {
		if !strings.Contains(styled, want) {
			t.Errorf("the pane lacks %q:\n%s", want, d.Text())
		}
	}
}

// A new row in the table of measures must show here with no edit to the pane.
func TestEveryMeasureShows(t *testing.T) {
	for measure := range field.MeasureCount {
		row := measure.Row()
		store := modeltest.NewStore(model.Options{})
		span := call()
		var value string
		switch row.Quantity {
		case field.Seconds:
			span.Measures[measure] = record.SecondsAmount(0.25)
			value = "250ms"
		case field.Count:
			span.Measures[measure] = 789
			value = "789"
		case field.Word:
			span.Measures[measure] = record.Amount(store.Record(modeltest.Span{Name: "priority"}).Name)
			value = "priority"
		}
		d, _ := open(t, store.Add(span), 100, 30)
		if row.OwnPlace {
			d.Shows(value).Lacks(row.Title)
		} else {
			d.Shows(row.Title, value)
		}
	}
}

func TestTheNewMessagesLeadAndEachShowsOnce(t *testing.T) {
	const history = `[{"role":"system","content":"Be brief."},{"role":"user","content":"Hello"},` +
		`{"role":"assistant","content":"Welcome."},{"role":"user","content":"Where is it?"}]`
	d, v := open(t, modeltest.Snapshot(call(
		"gen_ai.input.messages", history,
		"input.value", `{"messages":`+history+`,"seed":4711}`,
		"gen_ai.output.messages", `[{"role":"assistant","content":"In the post."}]`)), 100, 50)
	v.revealed = true
	d.Refresh().Shows("Where is it?", "In the post.", "cost", "3 earlier messages", "Be brief.", "Hello", "Welcome.", "4711")
	for _, text := range []string{"Be brief.", "Hello", "Where is it?", "In the post."} {
		if count := strings.Count(d.Text(), text); count != 1 {
			t.Errorf("%q shows %d times:\n%s", text, count, d.Text())
		}
	}
}

func TestAWrappersDataIsNotCalledAnAnswer(t *testing.T) {
	router := modeltest.Span{ID: "a", Name: "route", Kind: record.KindWorkflow, Attributes: []string{"input.value", "state", "output.value", "tools"}}
	d, v := open(t, modeltest.Snapshot(router), 100, 30)
	v.revealed = true
	d.Refresh().Shows("input", "state", "output", "tools").Lacks("assistant")
}

func TestAWrapperLeadsWithItsQuestionAndItsLastAnswer(t *testing.T) {
	const question = `{"role":"user","content":"Where is it?"}`
	graph := modeltest.Span{ID: "a", Name: "graph", Kind: record.KindWorkflow, Attributes: []string{
		"input.value", `{"messages":[` + question + `]}`,
		"output.value", `{"messages":[` + question + `,{"role":"assistant","content":"Looking."},` +
			`{"role":"tool","content":"Depot 9"},{"role":"assistant","content":"In the post."}]}`,
	}}
	d, v := open(t, modeltest.Snapshot(graph), 100, 40)
	v.revealed = true
	d.Refresh().Shows("Where is it?", "In the post.", "about", "2 earlier messages", "Looking.", "Depot 9")
}

func TestARetrievalLeadsWithItsQueryAndDocuments(t *testing.T) {
	search := modeltest.Span{ID: "a", Name: "find", Kind: record.KindRetrieval, Attributes: []string{
		"input.value", "return window", "retrieval.documents.0.document.content", "Laptops: 14 days.",
	}}
	d, v := open(t, modeltest.Snapshot(search), 100, 40)
	v.revealed = true
	d.Refresh().Shows("return window", "document", "Laptops: 14 days.", "about")
}
