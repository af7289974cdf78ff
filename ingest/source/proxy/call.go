package proxy

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// call is what the tracer knows of a model call.
type call struct {
	exchange *exchange     // nil once the call has ended
	reply    *reply        // nil once the call has ended
	span     record.Record // as it was when the call began
	sent     sent

	// These are from the reply, as far as that has been read.
	responseID record.Key
	said       *conversation.Message   // see lastSaid
	asked      []*conversation.Message // the tools that it asks for
	answeredAt time.Time
	failed     bool
}

// read brings the reply up to date, and notes what the next call of the history needs to know of it.
func (c *call) read(replies *replyReader, ended bool) {
	r := c.reply
	replies.read(r, c.exchange, ended)
	output := conversation.Parse(r.detail, c.span.Kind).Output
	c.responseID = r.facts.Call
	c.said = lastSaid(output)
	c.asked = withRole(output, conversation.ToolCall)
	c.answeredAt = r.lastByte
	c.failed = r.facts.Flags.Has(record.Failed) || c.exchange.currentOutcome().status >= http.StatusBadRequest
}

// runningSpan returns the call's span with the facts of its reply so far.
func (c *call) runningSpan() record.Record {
	r := c.reply
	own := &c.span
	s := r.facts
	s.Trace = own.Trace
	s.ID = own.ID
	s.Parent = own.Parent
	s.Start = own.Start
	s.End = 0
	s.Kind = own.Kind
	s.Scope = own.Scope
	s.Address = own.Address
	s.Provider = cmp.Or(s.Provider, own.Provider)
	const ofResponseAlone = record.Ended | record.SecondReport | record.DurationOnly | record.HashedID | record.HashedTrace
	s.Flags = own.Flags | s.Flags&^ofResponseAlone
	s.Model = cmp.Or(s.Model, own.Model)
	if s.Model != own.Model {
		s.RequestModel = own.Model
	}
	if !r.firstToken.IsZero() {
		s.Measures[field.TimeToFirstToken] = record.SecondsAmount(float32(r.firstToken.Sub(c.exchange.began).Seconds()))
	}
	return s
}

// endedSpan returns the last part of the call's span. ended is when its request was over.
func (c *call) endedSpan(symbols *record.Symbols, ended time.Time) span {
	r := c.reply
	e := c.exchange
	outcome := e.currentOutcome()
	s := span{c.runningSpan(), r.detail}
	s.Record.Flags &^= record.Running
	if (r.finished() || outcome.complete) && !r.lastByte.IsZero() {
		ended = r.lastByte
	}
	s.Record.End = ended.UnixNano()

	add := func(key, value string, t field.Type) {
		s.Detail.Attributes = append(s.Detail.Attributes, record.Attribute{Key: key, Value: value, Type: t})
	}
	if outcome.status != 0 {
		add("http.response.status_code", strconv.Itoa(outcome.status), field.Number)
	}
	if errorType, message := outcome.describeFailure(r.finished()); errorType != "" {
		s.Record.Flags |= record.Failed
		s.Record.ErrorType = cmp.Or(s.Record.ErrorType, symbols.Intern(errorType))
		if outcome.mayBeBilled() {
			s.Record.AddDoubt(symbols, brokenOff)
		}
		if !slices.ContainsFunc(s.Detail.Attributes, isErrorMessage) {
			add(reader.ErrorKey, message, field.Text)
		}
	}
	if s.Record.Flags.Has(record.Failed) {
		s.Record.ErrorType = symbols.Intern(e.withoutSecrets(symbols.Text(s.Record.ErrorType)))
		for i, a := range s.Detail.Attributes {
			s.Detail.Attributes[i].Value = e.withoutSecrets(a.Value)
		}
	}
	return s
}

var brokenOff = record.Doubt{
	Kind:    record.MissingUsage,
	Figures: record.OnUsage,
	Text:    "{call was|calls were} broken off before the final counts came, so totals may be too low",
}

// mayBeBilled reports whether the model may have begun to work on a call that failed.
func (o outcome) mayBeBilled() bool {
	return o.status == http.StatusOK || o.status == 0 && o.failure == nil
}

func isErrorMessage(a record.Attribute) bool { return a.Key == reader.ErrorKey }

// describeFailure returns an error type and a message, or "" if nothing went wrong on the way.
// finished says that the model's last word had come.
func (o outcome) describeFailure(finished bool) (errorType, message string) {
	switch {
	case o.status >= http.StatusMultipleChoices:
		return fmt.Sprint("http_", o.status), fmt.Sprint("HTTP ", o.status, " ", http.StatusText(o.status))
	case o.complete, finished:
		return "", ""
	case o.failure == nil:
		return "client_closed", "the program closed the connection before the reply had ended"
	case o.status == 0:
		return "unreachable", o.failure.Error()
	}
	return "connection_lost", "the server broke off its reply: " + o.failure.Error()
}
