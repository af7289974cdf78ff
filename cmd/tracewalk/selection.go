package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/report/wording"
)

// selector is the flags that choose spans: --trace, --where, --since and --until.
type selector struct {
	trace, since, until string
	wheres              []string

	// Set by parse.
	where, period *query.Filter
}

func (s *selector) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&s.trace, "trace", "", "one trace, by a trace, run, request or span `ID`, or the start of one")
	flags.StringArrayVar(&s.wheres, "where", nil, "only spans that meet a `FILTER`, such as 'agent:critic cost>0.01'")
	flags.StringVar(&s.since, "since", "", "only spans from this `TIME` on: 7d, 14:03, 2026-10-05, today")
	flags.StringVar(&s.until, "until", "", "only spans before this `TIME`, or to the end of this date")
}

// parse checks the flags. Call it before loading, so that a mistake is reported at once.
func (s *selector) parse() error {
	now := time.Now()
	s.where = nil
	for _, text := range s.wheres {
		filter, err := query.ParseFilter(text, now)
		if err != nil {
			return fmt.Errorf("--where: %w", err)
		}
		s.where = s.where.And(filter)
	}
	s.period = nil
	if s.since != "" {
		since, err := query.Since(s.since, now)
		if err != nil {
			return fmt.Errorf("--since: %w", err)
		}
		s.period = since
	}
	if s.until != "" {
		until, err := query.Until(s.until, now)
		if err != nil {
			return fmt.Errorf("--until: %w", err)
		}
		s.period = s.period.And(until)
	}
	return nil
}

// filter is --where, --since and --until together. It is nil without them.
func (s *selector) filter() *query.Filter { return s.period.And(s.where) }

// traces selects the whole of what --trace names, or of every trace.
func (s *selector) traces(snapshot *model.Snapshot) (*query.Selection, error) {
	if s.trace == "" {
		return query.All(snapshot), nil
	}
	const shown = 5
	switch traces, ids := snapshot.Find(s.trace); {
	case len(ids) == 0:
		return nil, fmt.Errorf("--trace: no trace, run, session or span has the id %q; list them with tracewalk stats --by trace", s.trace)
	case len(ids) > shown:
		return nil, fmt.Errorf("--trace: %q starts %s, such as %s; give more of it",
			s.trace, wording.Plural(len(ids), "id"), strings.Join(ids[:shown], ", "))
	case len(ids) > 1:
		return nil, fmt.Errorf("--trace: %q could be %s; give more of it", s.trace, strings.Join(ids, " or "))
	default:
		return query.Only(snapshot, traces...), nil
	}
}

// choose applies all the flags to a snapshot.
func (s *selector) choose(cmd *cobra.Command, snapshot *model.Snapshot) (*query.Selection, error) {
	within, err := s.traces(snapshot)
	if err != nil {
		return nil, err
	}
	return narrow(cmd, within, s.filter())
}

// narrow applies a filter, and says on standard error what the user should know of
// the result. A key that looks misspelt, and that no span has, is an error.
func narrow(cmd *cobra.Command, within *query.Selection, filter *query.Filter) (*query.Selection, error) {
	selection, err := within.Where(cmd.Context(), filter, nil)
	if err != nil || filter == nil {
		return selection, err
	}
	if err := checkKeys(cmd, selection.Warning(), selection.Unread()); err != nil {
		return nil, err
	}
	if selection.Len() == 0 {
		warn(cmd, "no span matches "+filter.String())
	}
	showsContent, _ := cmd.Flags().GetBool("content")
	if hidden := selection.HiddenLen(); hidden > 0 && !showsContent && cmd.Name() != "read" {
		warn(cmd, "match in hidden content: "+wording.Plural(hidden, "span"))
	}
	return selection, nil
}

// checkKeys deals with what a filter, rule or grouping noticed about its keys. A key that no
// span has is an error if a similar one exists, and a warning if not. Attributes that
// could not be read are a warning.
func checkKeys(cmd *cobra.Command, doubt *query.SyntaxError, unread error) error {
	if unread != nil {
		warn(cmd, "the attributes of some spans could not be read: "+unread.Error())
	}
	if doubt != nil && doubt.Suggestion != "" {
		return doubt
	}
	if doubt != nil {
		warn(cmd, doubt.Error())
	}
	return nil
}

// loadSelection reads inputs and applies the flags to them. It also returns the count
// of skipped records. With a filter, it may read more than how asks for: details and tool titles.
// The search in how is replaced with the filter's.
func (o *options) loadSelection(cmd *cobra.Command, inputs []string, s *selector, how pipeline.Options) (*query.Selection, int, error) {
	if err := s.parse(); err != nil {
		return nil, 0, err
	}
	showsContent := how.Details && o.content
	how.Details = how.Details || s.where.ReadsDetails()
	how.NoToolTitles = how.NoToolTitles && s.where == nil
	how.Search = s.where.Search()
	update, err := o.load(cmd, inputs, how)
	if err != nil {
		return nil, 0, err
	}
	selection, err := s.choose(cmd, update.Snapshot)
	if err == nil && showsContent {
		warnIfNoContent(cmd, selection)
	}
	if err == nil && outputForm(cmd) == report.CSV { // which has no place for them
		for _, doubt := range selection.Doubts() {
			warnOfDoubt(cmd, doubt)
		}
	}
	return selection, update.Skipped, err
}

// warnIfNoContent tells a user who asked for content that there is none. It reads details.
func warnIfNoContent(cmd *cobra.Command, selection *query.Selection) {
	if conversation.LacksContent(cmd.Context(), selection.Traces()...) {
		warn(cmd, wording.NoContent)
	}
}

func warnOfDoubt(cmd *cobra.Command, doubt record.RaisedDoubt) {
	warn(cmd, "doubt: "+wording.Doubt(doubt))
}
