package conversation

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/internal/pyrepr"
)

func knownRole(word string) Role {
	switch strings.ToLower(word) {
	case "human", "user":
		return User
	case "ai", "model", "assistant", "tool-call":
		return Assistant
	case "developer", "system":
		return System
	case "tool", "function", "tool-response":
		return ToolResult
	case "thinking", "reasoning":
		return Reasoning
	}
	return ""
}

// pairRole returns the role of a message such as ["user", "Hi"].
func pairRole(v *value) Role {
	if items := v.items(); len(items) == 2 {
		return knownRole(items[0].text)
	}
	return ""
}

// keyRole returns the role of a message such as {"user": "Hi"}, as Monocle writes them.
func keyRole(v *value) Role {
	items := v.items()
	if len(items) != 1 || len(items[0].items()) > 0 {
		return ""
	}
	if role := knownRole(items[0].key); role == System || role == User || role == Assistant {
		return role
	}
	return ""
}

// roleOf reports whether an object is a whole message, and gives its role if it names one.
func roleOf(v *value) (role Role, isMessage bool) {
	hasBody := v.get(bodyKeys...) != nil || v.get(reasoningKeys...) != nil
	mayBeMessage := hasBody || v.member("content") != nil || v.member("parts") != nil
	switch {
	case !mayBeMessage:
		return "", false
	case v.word("tool_call_id") != "":
		return ToolResult, true
	case v.word("role") != "":
		return knownRole(v.word("role")), true
	case isPart(v):
		return "", false
	}
	if role := cmp.Or(knownRole(v.word("type")), classRole(v)); role != "" {
		return role, true
	}
	// A reply that was streamed has no role, and nothing but its body.
	rest := v.without(slices.Concat(bodyKeys, reasoningKeys, besideBodyKeys)...)
	return "", hasBody && rest.isEmpty() && v.get("content").get("parts") == nil
}

// classRole reads the role in the name of a LangChain class, such as "HumanMessage".
func classRole(v *value) Role {
	class := v.word(pyrepr.ClassKey)
	if path := v.get("id").items(); len(path) > 0 {
		class = path[len(path)-1].text
	}
	speaker, _, isMessage := strings.Cut(class, "Message")
	if !isMessage {
		return ""
	}
	return knownRole(speaker)
}
