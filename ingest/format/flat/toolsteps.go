package flat

import (
	"slices"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/record"
)

// The log of an agent that has no reader is half read here: its lines with token counts
// become calls, and its tools are left out.

var unreadTool = record.Doubt{
	Kind:    record.Incomplete,
	Figures: record.OnCount | record.OnOutcome,
	Text:    "{line has|lines have} an agent's tool in a form that is not read, so steps and errors are missing; see tracewalk help formats",
}

// isToolStep reports whether an object, or the one in its envelope, is a call of a tool or its result.
func isToolStep(object *fastjson.Value) bool {
	body := jsontree.First(object, "message", "item", "payload", "data")
	return isTool(object) || isTool(body) ||
		slices.ContainsFunc(object.GetArray("content"), isTool) || slices.ContainsFunc(body.GetArray("content"), isTool)
}

func isTool(v *fastjson.Value) bool {
	if v.Exists("tool_calls", "0") || strings.HasPrefix(jsontree.String(v, "role"), "tool") {
		return true
	}
	kind := strings.ToLower(strings.ReplaceAll(jsontree.String(v, "type"), "_", ""))
	return slices.ContainsFunc(toolTypes, func(word string) bool { return strings.Contains(kind, word) })
}

// toolTypes are parts of the types of such objects, in lower case and without underscores.
var toolTypes = []string{"toolcall", "tooluse", "toolresult", "functioncall", "toolexecution", "commandexecution"}
