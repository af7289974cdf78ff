package count

import (
	"regexp"
	"strings"
	"sync"

	"github.com/tracewalk/tracewalk/model/record"
)

// Two reports of one call often spell its model differently: "gpt-4o" and
// "openai/gpt-4o-2024-08-06", or "claude-haiku-4-5" and "us.anthropic.claude-haiku-4-5-20251001-v1:0".
// But "gpt-4o-mini" is another model.

// release matches what may follow the name of a model in another spelling of it.
var release = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^($|\[|[-@:](\d{3}|v\d|latest|preview))`)
})

// isSameModel reports whether two names are known, and spell one model.
func isSameModel(a, b record.Symbol, symbols *record.Symbols) bool {
	if a == 0 || b == 0 {
		return false
	}
	if a == b {
		return true
	}
	first := withoutPath(symbols.Text(a))
	second := withoutPath(symbols.Text(b))
	return spellsModel(first, second) || spellsModel(second, first)
}

func withoutPath(name string) string { return strings.ToLower(name[strings.LastIndex(name, "/")+1:]) }

func spellsModel(long, short string) bool {
	_, after, found := strings.Cut(long, short)
	return found && release().MatchString(after)
}
