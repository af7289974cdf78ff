package wording

import (
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// ErrorMessage returns what a failed span said beyond its error type, in at most width
// cells. allow is a privacy.Policy's Shown or PassedOn.
func ErrorMessage(span model.Span, detail record.Detail, allow func(record.Attribute) (string, bool), width int) string {
	if !span.Failed() {
		return ""
	}
	attributes := privacy.EveryAttribute(detail)
	for _, meaning := range []field.Meaning{field.ErrorMessage, field.Error, field.Message} {
		for _, a := range attributes {
			// Formats whose tags are all text mark a failure with "true".
			if field.Lookup(a.Key).Meaning != meaning || a.Type != field.Text || a.Value == "true" {
				continue
			}
			if text, ok := allow(a); ok && text != "" {
				text = strings.TrimSpace(text)
				return If(text != span.ErrorType(), termtext.Clip(text, width))
			}
		}
	}
	return ""
}
