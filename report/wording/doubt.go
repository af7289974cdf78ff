package wording

import (
	"strconv"
	"strings"

	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// SignDoubt stands before a doubt.
const SignDoubt = "!"

// Doubt says what a doubt is about, as in "2 records were skipped (usage.csv:14, :90)".
func Doubt(d record.RaisedDoubt) string {
	message := d.Text
	before, rest, _ := strings.Cut(d.Text, "{")
	forms, after, _ := strings.Cut(rest, "}")
	if singular, plural, isCounted := strings.Cut(forms, "|"); isCounted {
		if d.Count == 1 {
			plural = singular
		}
		message = before + Count(d.Count) + " " + plural + after
	}
	if len(d.Places) > 0 {
		message += " (" + places(d) + ")"
	}
	return termtext.Line(message)
}

// DoubtLine is Doubt with its sign and its tone.
func DoubtLine(d record.RaisedDoubt) termtext.Badge {
	return termtext.Badge{Text: SignDoubt + " " + Doubt(d), Tone: termtext.Warning}
}

// places lists where a doubt was raised. It names a file only once in a row.
func places(d record.RaisedDoubt) string {
	var texts []string
	for i, place := range d.Places {
		text := place.Name
		if place.Line > 0 {
			if i > 0 && place.Name == d.Places[i-1].Name {
				text = ""
			}
			text += ":" + strconv.Itoa(place.Line)
		}
		texts = append(texts, text)
	}
	if len(d.Places) == record.MaxPlaces && d.Count > record.MaxPlaces {
		texts = append(texts, "…")
	}
	return strings.Join(texts, ", ")
}
