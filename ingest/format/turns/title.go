package turns

import (
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Title is the payload of a draft that is no step, but gives its session a title.
type Title uint8

// Who chose a title.
const (
	GivenTitle     Title = iota // the user
	GeneratedTitle              // the agent
)

// AddTitle adds the draft of a session's title, unless that is empty. The session is ""
// if the line does not name it.
func AddTitle(b *reader.Batch, title Title, session, text string) {
	if text == "" {
		return
	}
	s := b.Span()
	s.Payload = title
	s.Session = b.Symbol(session)
	s.Set(field.Title, reader.Text(text))
	s.Done()
}

// Give gives a session the title in a draft.
func (title Title) Give(file reader.File, session record.Symbol, d *reader.Draft) {
	titles := record.SessionTitle{Generated: file.Symbols.Text(d.Title)}
	if title == GivenTitle {
		titles = record.SessionTitle{Given: titles.Generated}
	}
	if session != 0 {
		file.TitleSession(file.Symbols.Text(session), titles)
	}
}
