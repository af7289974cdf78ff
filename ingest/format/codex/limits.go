package codex

import (
	"cmp"
	"strconv"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/record"
)

// addLimits gives a draft a record.LimitEvent for each window of the account's rate limits.
// They are details, so a load does not keep them.
func (l *line) addLimits(s *reader.Builder, limits *fastjson.Value) {
	// A model with limits of its own names them. Those of the account go by the service's name.
	name := cmp.Or(jsontree.String(limits, "limit_name"), jsontree.String(limits, "limit_id"))
	for _, key := range [...]string{"primary", "secondary"} {
		window := limits.Get(key)
		if !window.Exists("used_percent") {
			continue
		}
		s.Event(record.LimitEvent, l.at, func() {
			if name != service {
				s.Detail(record.LimitNameKey, reader.Text(name))
			}
			s.DetailJSON(record.LimitUsedKey, window.Get("used_percent"))
			s.DetailJSON(record.LimitMinutesKey, window.Get("window_minutes"))
			if resets := l.resetTime(window); resets != 0 {
				s.Detail(record.LimitResetKey, reader.Typed(strconv.FormatInt(resets/int64(time.Second), 10)))
			}
		})
	}
}

// resetTime returns when a window ends, or 0. Older versions give only how long that will be.
func (l *line) resetTime(window *fastjson.Value) int64 {
	if left := jsontree.First(window, "resets_in_seconds"); left != nil {
		return l.at + left.GetInt64()*int64(time.Second)
	}
	return l.batch.Time(window.Get("resets_at"), time.Second)
}

// attachLimits keeps the limits of a token_count that counts nothing new. They go to the
// turn's latest call, or to the turn itself if it has none.
func (s *session) attachLimits(count *record.Record, n *lineFacts, emit turns.Emit) {
	if !n.hasLimits {
		return
	}
	r := &record.Record{ID: s.turn.call.id, Origin: count.Origin, Labels: record.Labels{Flags: record.Attachment}}
	if r.ID == 0 {
		s.thread.Add(turns.Remark, r, emit)
	} else {
		s.thread.Add(turns.Result, r, emit)
	}
}
