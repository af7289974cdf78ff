package codex

import (
	"strconv"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// reducer passes the drafts of one file to the session that they belong to. It leaves
// out the copy of another session's history that a fork or a sub-agent opens with.
type reducer struct {
	file     reader.File
	earliest bool     // the file is of the Earliest format
	session  *session // nil before the first line
	replay   count.Replay[reader.Draft]
}

// Reduce implements reader.Reducer.
func (rd *reducer) Reduce(d *reader.Draft, emit turns.Emit) {
	n := d.Payload.(*lineFacts)
	if n.event == sessionBegan {
		rd.beginSession(&d.Record, n, emit)
		return
	}
	if rd.session == nil {
		if rd.earliest {
			return // without a header, its bare items could be any program's
		}
		// The file has lost its start, so the session is named after the time of this line.
		rd.session = rd.newSession(strconv.FormatInt(n.at, 36))
	}
	if rd.replay.Skips(replayLine(n), d) {
		// The session's own lines continue the copy's running total, and its settings.
		if n.event == tokensCounted {
			rd.session.counter.advance(n.total, d.Usage, false)
		}
		rd.session.takeSettings(&d.Record, n.event)
		return
	}
	keptBack := rd.replay.TakeKeptBack()
	for i := range keptBack {
		rd.session.add(&keptBack[i].Record, keptBack[i].Payload.(*lineFacts), emit)
	}
	rd.session.add(&d.Record, n, emit)
}

func replayLine(n *lineFacts) count.ReplayLine {
	line := count.ReplayLine{WrittenAt: n.at, Ordinal: n.ordinal, TurnBegan: n.began}
	switch n.event {
	case turnBegan, prompted, modelChosen, tierChosen:
		line.Role = count.ReplayOpening
	case tokensCounted:
		line.Role = count.ReplayCounts
	default:
		line.Role = count.ReplayWork
	}
	return line
}

func (rd *reducer) newSession(id string) *session {
	return &session{symbols: rd.file.Symbols, thread: turns.NewThread(rd.file, service), id: id, noCounts: rd.earliest}
}

// beginSession reads a header. It may be the current session's again, or that of the
// session whose history is copied next. Any other ends the current session.
func (rd *reducer) beginSession(header *record.Record, n *lineFacts, emit turns.Emit) {
	id := rd.file.Symbols.Text(header.Session)
	replayHeader := count.ReplayHeader{
		WrittenAt:       n.at,
		Began:           n.began,
		OpensWithCopy:   n.origin.forked,
		FirstOwnOrdinal: n.origin.firstOwnOrdinal,
	}
	if current := rd.session; current != nil {
		if id == current.id {
			return
		}
		if current.turns == 0 && rd.replay.SkipsHeader(replayHeader) {
			return
		}
		current.end(emit)
	}
	rd.replay = count.NewReplay[reader.Draft](replayHeader)
	rd.session = rd.newSession(id)
	titleSession(rd.file, id)
	header.Project = turns.Project(rd.file, header.Project)
	rd.session.setHeader(header, n.origin)
}
