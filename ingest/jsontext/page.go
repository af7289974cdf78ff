package jsontext

import (
	"slices"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/record"
)

// An API's reply that was saved to a file may be only a part of the answer. What stands
// beside its list of records says so.
var (
	onePage = record.Doubt{
		Kind: record.Incomplete, Figures: record.OnEverything,
		Text: "an API's reply is one page of several, and the others may be missing; open its URL to get them all",
	}
	replyWithErrors = record.Doubt{
		Kind: record.Incomplete, Figures: record.OnEverything,
		Text: "an API's reply lists errors beside its traces, so some may be missing",
	}
	// FullSearch is the doubt about a search whose count of traces IsUsualLimit.
	FullSearch = record.Doubt{
		Kind: record.Incomplete, Figures: record.OnEverything,
		Text: "a saved search has just as many traces as a usual limit, so more may match; open its URL to get them all",
	}
	onlySummaries = record.Doubt{
		Kind: record.Incomplete, Figures: record.OnEverything,
		Text: "a saved search of Tempo's lists traces without their spans; open its URL to get them",
	}
)

// LargestUsualLimit is the largest number that IsUsualLimit.
const LargestUsualLimit = 1500

// IsUsualLimit reports whether a number of traces is the default or a round limit of a search of
// Jaeger's or Zipkin's, whose replies do not say whether they reached theirs.
func IsUsualLimit(traces int) bool {
	return slices.Contains([]int{20, 50, 100, 200, 500, 1000, LargestUsualLimit}, traces)
}

// zipkinLimit is Zipkin's default.
const zipkinLimit = 10

// doubtFullSearch raises a doubt if a list is one of Jaeger's or Zipkin's traces, and seems to have been cut at a limit.
func (d *decoder) doubtFullSearch(list []*fastjson.Value) {
	if len(list) == 0 {
		return
	}
	length := len(list)
	if piece := d.batch.Piece; piece.Parts != nil {
		length = piece.ListLength
	}
	isZipkin := list[0].Exists("0", "traceId")
	isSearch := isZipkin || list[0].Exists("processes")
	if isSearch && IsUsualLimit(length) || isZipkin && length == zipkinLimit {
		d.batch.Doubt(FullSearch)
	}
}

// cursorPaths are where Phoenix, MLflow, Langfuse, LangSmith and others name their next page.
var cursorPaths = [][]string{
	{"next_cursor"}, {"next_page_token"}, {"meta", "cursor"}, {"cursors", "next"}, {"nextPageToken"}, {"next_page"},
}

// doubtPartialReply raises a doubt if an object that holds a list of records says that there are more.
func (d *decoder) doubtPartialReply(reply *fastjson.Value) {
	isOnePage := reply.GetBool("has_more") || max(reply.GetInt("meta", "totalPages"), reply.GetInt("total_pages")) > 1
	if records := reply.GetArray("data"); d.batch.Piece.Parts == nil && len(records) > 0 {
		isOnePage = isOnePage || reply.GetInt("total") > len(records) && (reply.Exists("limit") || reply.Exists("page"))
	}
	for _, path := range cursorPaths {
		isOnePage = isOnePage || jsontree.String(reply, path...) != ""
	}
	if isOnePage {
		d.batch.Doubt(onePage)
	}
	if reply.Exists("traces", "0", "rootServiceName") {
		d.batch.Doubt(onlySummaries)
	}
	if reply.Exists("errors", "0", "msg") { // as Jaeger writes them
		d.batch.Doubt(replyWithErrors)
	}
}
