package report

import (
	"time"

	"github.com/tracewalk/tracewalk/internal/jsonwrite"
	"github.com/tracewalk/tracewalk/model/sessions"
	"github.com/tracewalk/tracewalk/report/document"
)

// Records implements document.Document.
func (r Sessions) Records() document.Records {
	return document.Records{
		Titles: keysOf(r.sessionMembers(new(sessions.Session))),
		Rows: func(p *document.Page, write document.RowWriter) {
			for i := range r.Board.Sessions {
				write(p, appendCells(nil, r.sessionMembers(&r.Board.Sessions[i])))
			}
		},
	}
}

// WriteJSON implements document.Document.
func (r Sessions) WriteJSON(p *document.Page) {
	var b jsonwrite.Buffer
	b.BeginObject()
	writeMembers(&b, member{"now", momentValue(r.Now)}, member{"since", momentValue(r.Board.Since)})
	writeMembers(&b, member{"before_period", flagValue(r.Board.Latest)})
	writeObject(b.Key("totals"), totalsMembers(r.Board.Spent))
	writeDoubts(&b, r.Board.Doubts)
	b.Key("limits").BeginArray()
	for _, limits := range r.Board.Limits {
		for _, limit := range limits.Windows {
			writeObject(&b, r.limitMembers(limits, limit))
		}
	}
	b.EndArray()
	r.writeWindow(b.Key("claude_window"))
	b.Key("sessions").BeginArray()
	for i := range r.Board.Sessions {
		s := &r.Board.Sessions[i]
		b.BeginObject()
		writeMembers(&b, r.sessionMembers(s)...)
		writeObject(b.Key("totals"), totalsMembers(s.Totals))
		b.EndObject()
	}
	b.EndArray()
	b.EndObject()
	printIndented(p, b)
}

func (r Sessions) sessionMembers(s *sessions.Session) []member {
	status := s.Status(r.Now)
	fill, fillIsKnown := s.Context.Fill()
	cache, left := s.Context.Cache(r.Now)
	return []member{
		{"id", textValue(s.ID)},
		{"service", textValue(s.Service)},
		{"project", textOrNull(s.Project)},
		{"title", textOrNull(s.Title)},
		{"start", valueIf(s.Start != 0, timeValue(s.Start))},
		{"end", valueIf(s.End != 0, timeValue(s.End))},
		{"state", textValue(string(status.State))},
		{"state_since", valueIf(status.Since != 0, timeValue(status.Since))},
		{"tool", textOrNull(status.Tool)},
		{"error_type", textOrNull(status.Error)},
		{"model", textOrNull(s.Context.Model)},
		{"context_tokens", valueIf(s.Context.Tokens > 0, wholeValue(s.Context.Tokens))},
		{"context_window", valueIf(fillIsKnown, wholeValue(s.Context.Window))},
		{"context_fill", valueIf(fillIsKnown, numberValue(fill))},
		{"cache", textValue(string(cache))},
		{"cache_warm_until", valueIf(cache == sessions.Warm, momentValue(r.Now.Add(left)))},
		{"cost", numberValue(s.Totals.Cost)},
		{"unpriced_calls", wholeValue(s.Totals.Unpriced)},
	}
}

func (r Sessions) limitMembers(limits sessions.Limits, limit sessions.Limit) []member {
	return []member{
		{"agent", textValue(limits.Agent)},
		{"name", textOrNull(limits.Name)},
		{"window_minutes", valueIf(limit.Length > 0, wholeValue(int64(limit.Length/time.Minute)))},
		{"used_percent", numberValue(limit.UsedPercent)},
		{"resets_at", valueIf(limit.ResetsAt != 0, timeValue(limit.ResetsAt))},
		{"has_reset", flagValue(limit.HasReset(r.Now))},
		{"recorded_at", timeValue(limits.ReadAt)},
		{"age_seconds", wholeValue(int64(limits.Age(r.Now) / time.Second))},
	}
}

func (r Sessions) writeWindow(b *jsonwrite.Buffer) {
	window := r.Board.Window
	if !window.IsOpen(r.Now) {
		b.Null()
		return
	}
	b.BeginObject()
	writeMembers(b, member{"start", momentValue(window.Start)}, member{"end", momentValue(window.End)})
	writeObject(b.Key("totals"), totalsMembers(window.Spent))
	b.EndObject()
}
