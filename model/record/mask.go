package record

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/field"
)

// Mask decides what is passed on of a span's names, ids and models, in every form of
// output. The zero value is the safe default, and a nil Mask lets everything through.
type Mask struct {
	kept [field.Meanings]bool
}

// sameText lists the meanings whose values stand in for each other, so that none can be
// let through alone.
var sameText = [][]field.Meaning{
	{field.TraceID, field.RequestID, field.Run, field.ParentRun},
	{field.SpanID, field.RecordID, field.ParentID},
	{field.Model, field.RequestModel},
}

// Keep lets the values with a meaning through.
func (m *Mask) Keep(meaning field.Meaning) {
	m.kept[meaning] = meaning != field.None
	for _, group := range sameText {
		if slices.Contains(group, meaning) {
			for _, other := range group {
				m.kept[other] = true
			}
		}
	}
}

// Keeps reports whether the values with a meaning pass as they are.
func (m *Mask) Keeps(meaning field.Meaning) bool { return m == nil || m.kept[meaning] }

// Text returns what is passed on of a name, a path or a message that is no label of a span.
func (m *Mask) Text(text string) string { return m.Value(field.None, text) }

// Value returns what is passed on of a label with a meaning. Of a title or a project,
// that is nothing.
func (m *Mask) Value(meaning field.Meaning, text string) string {
	switch {
	case m.Keeps(meaning):
		return text
	case meaning == field.Title, meaning == field.Project:
		return ""
	case meaning == field.User:
		return field.Mask(text)
	}
	return field.MaskName(text)
}

// Symbol is Value for a symbol. It also hides a title that serves as a name, wherever that
// name went: a tool or an agent may be called after its span.
func (m *Mask) Symbol(symbols *Symbols, meaning field.Meaning, symbol Symbol) string {
	text := symbols.Text(symbol)
	if m.Keeps(meaning) {
		return text
	}
	start, isTitle := symbols.TitleStart(symbol)
	switch {
	case !isTitle, meaning == field.Title, meaning == field.Project, meaning == field.User:
		return m.Value(meaning, text)
	case m.Keeps(field.Name), m.Keeps(field.Title):
		return text
	}
	return text[:start] + field.MaskTitle(text[start:])
}

// Doubts returns doubts as they are passed on. They may name a key or a file.
func (m *Mask) Doubts(doubts Doubts) Doubts {
	if m == nil {
		return doubts
	}
	var masked Doubts
	for _, raised := range doubts {
		raised.Text = m.Text(raised.Text)
		raised.Places = slices.Clone(raised.Places)
		for i := range raised.Places {
			raised.Places[i].Name = m.Text(raised.Places[i].Name)
		}
		masked.Add(raised)
	}
	return masked
}
