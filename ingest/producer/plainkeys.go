package producer

import (
	"strings"

	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// plainKeyClues has the keys of a span whose names say how it counts, whoever wrote it.
type plainKeyClues struct {
	uncachedInput, shortCacheWrite record.Symbol
	bareTotal                      uint32
}

func (c *plainKeyClues) add(r Reader, handling field.Handling, key, value string) {
	switch handling {
	case field.UncachedInput:
		c.uncachedInput = r.Symbol(key)
	case field.ShortCacheWrite:
		c.shortCacheWrite = r.Symbol(key)
	case field.BareTotal:
		// Inside an object such as "stats" it may be a total of anything.
		if !strings.Contains(key, ".") {
			c.bareTotal, _ = scalar.Count(value)
		}
	}
}

// describe applies each of those keys, unless the span has a fuller count that outranks it.
func (c *plainKeyClues) describe(r Reader, usage *count.Reported) {
	if c.uncachedInput != 0 && r.UsedKey(r.Text(c.uncachedInput)) {
		usage.CachePlacement = count.Beside
	}
	if c.shortCacheWrite != 0 && r.UsedKey(r.Text(c.shortCacheWrite)) {
		usage.CacheWrite += usage.CacheWriteHour
	}
	if usage.Total == 0 && usage.HasInput && usage.HasOutput && c.bareTotal > usage.Input+usage.Output {
		usage.Total = c.bareTotal
	}
}
