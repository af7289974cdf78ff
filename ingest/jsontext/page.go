package jsontext

import (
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
)

// cursorPaths are where Phoenix, MLflow, Langfuse, LangSmith and others name their next page.
var cursorPaths = [][]string{
	{"next_cursor"}, {"next_page_token"}, {"meta", "cursor"}, {"cursors", "next"}, {"nextPageToken"}, {"next_page"},
}

// doubtPartialReply raises a doubt if an object that holds a list of records says that there are more.
func (d *decoder) doubtPartialReply(reply *fastjson.Value) {
	isOnePage := reply.GetBool("has_more") || reply.GetInt("meta", "totalPages") > 1
	for _, path := range cursorPaths {
		isOnePage = isOnePage || jsontree.String(reply, path...) != ""
	}
	if isOnePage {
		d.batch.Doubt(onePage)
	}
	if reply.Exists("errors", "0", "msg") { // as Jaeger writes them
		d.batch.Doubt(replyWithErrors)
	}
}
