package producer

import (
	"cmp"
	"strings"

	"github.com/tracewalk/tracewalk/model/record"
)

// LangGraph names no agents. It labels each span with the node that is running, and with
// the path of nodes down to it, such as "researcher:ID|tools:ID". The agent is the
// innermost node that the user named, rather than a part of a prebuilt agent.

type langGraphClues struct {
	node      record.Symbol
	namedNode record.Symbol // the innermost of the path that is not prebuilt
}

func (c *langGraphClues) addNode(r Reader, node string) { c.node = r.Symbol(strings.Trim(node, `"`)) }

func (c *langGraphClues) addPath(r Reader, path string) {
	for level := range strings.SplitSeq(strings.Trim(path, `"`), "|") {
		if node, _, hasID := strings.Cut(level, ":"); hasID && !isPrebuiltNode(node) {
			c.namedNode = r.Symbol(node)
		}
	}
}

// isPrebuiltNode reports whether the library gives nodes this name.
func isPrebuiltNode(name string) bool { return isModelNode(name) || isHelperNode(name) }

func isModelNode(name string) bool {
	return name == "agent" || name == "model" || name == "model_request"
}

func isHelperNode(name string) bool {
	switch name {
	case "__start__", "__end__", "tools", "pre_model_hook", "post_model_hook", "generate_structured_response":
		return true
	}
	// The hooks of a middleware, such as "SummarizationMiddleware.before_model".
	return strings.Contains(name, ".before_") || strings.Contains(name, ".after_")
}

// adjustLangGraph gives a span its agent, and makes the agent's own span one of that kind.
func (s *Span) adjustLangGraph() {
	clues := &s.Clues.langGraph
	if clues.node == 0 {
		return
	}
	agent := clues.namedNode
	if agent == 0 && !isHelperNode(s.Reader.Text(clues.node)) {
		agent = clues.node
	}
	s.Agent = cmp.Or(s.Agent, agent)
	if s.Kind == record.KindWorkflow && s.Name == s.Agent && s.Name == clues.node {
		s.Kind = record.KindAgent
	}
}
