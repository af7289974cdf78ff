package producer

import "strings"

// ReadName splits a span's name, such as "execute_tool lookup_order", into an operation
// of OpenTelemetry's conventions and the model, tool or agent that it concerns. It returns
// empty texts for any other name.
func ReadName(name string) (operation, subject string) {
	operation, subject, _ = strings.Cut(name, " ")
	switch operation {
	case "agent_run": // Google ADK, before it took up the conventions
		return "invoke_agent", strings.Trim(subject, "[]")
	case "tools/call": // MCP
		return "execute_tool", subject
	case "invoke_agent":
		if subject != "" {
			return operation, subject
		}
	case "chat", "text_completion", "generate_content", "embeddings", "execute_tool":
		// Only the name of an agent may have several words.
		if subject != "" && !strings.Contains(subject, " ") {
			return operation, subject
		}
	}
	return "", ""
}
