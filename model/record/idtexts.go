package record

import (
	"encoding/binary"
	"encoding/hex"
	"sync"
	"sync/atomic"

	"github.com/tracewalk/tracewalk/internal/textlog"
)

// The ID of a text is its hash, so decoders need not take turns at a shared table. They
// only write each text down, and the texts are indexed when one is first asked for.

// IDLog makes IDs for one goroutine, and collects their texts until Symbols.Keep takes them.
type IDLog struct {
	// Repeats says that the input has been read before, so that its texts are already kept.
	Repeats bool

	texts textlog.Buffer
	// recent spares writing a text twice. An id tends to come again soon, in a later part
	// of its span or as a parent.
	recent [1024]ID
}

// ID returns the ID of a span id as written. Hex digits must be in lower case to stand as a number.
func (l *IDLog) ID(text string) ID {
	if id, ok := HexID(text); ok || text == "" {
		return id
	}
	id := hashID(text)
	recent := &l.recent[id>>1%ID(len(l.recent))] // a hash is always odd
	if *recent != id && !l.Repeats {
		*recent = id
		l.texts.Add(text)
	}
	return id
}

// Keep takes over the texts of a log, which may then be used further.
func (t *Symbols) Keep(log *IDLog) { t.idTexts.Take(&log.texts) }

// sharedIDLog is an IDLog that any goroutine may use.
type sharedIDLog struct {
	sync.Mutex
	log     IDLog
	pending atomic.Bool // it has texts that are not indexed
}

// ID is IDLog.ID for a caller that has few ids to make.
func (t *Symbols) ID(text string) ID {
	t.directIDs.Lock()
	defer t.directIDs.Unlock()
	id := t.directIDs.log.ID(text)
	if !t.directIDs.log.texts.IsEmpty() {
		t.directIDs.pending.Store(true)
	}
	return id
}

// IndexIDs indexes the texts of all ids that have been made or kept so far.
func (t *Symbols) IndexIDs() {
	t.directIDs.Lock()
	defer t.directIDs.Unlock()
	t.Keep(&t.directIDs.log)
	t.idTexts.Index()
	t.directIDs.pending.Store(false)
}

// TextOf returns the text of an id that was written as anything but 16 hex digits.
// It indexes the newer texts if it has to.
func (t *Symbols) TextOf(id ID) (string, bool) {
	// This is read first, as another goroutine may finish indexing right after the search.
	unindexed := t.directIDs.pending.Load() || t.idTexts.Unindexed()
	text, found := t.idTexts.Find(uint64(id))
	if found || !unindexed {
		return text, found
	}
	t.IndexIDs()
	return t.idTexts.Find(uint64(id))
}

// IDText returns id as it was written.
func (t *Symbols) IDText(id ID) string {
	text, _ := t.TextOf(id)
	return textOrDigits(text, id)
}

// IndexedIDText is IDText for an id that was kept before the last IndexIDs. It never waits.
func (t *Symbols) IndexedIDText(id ID) string {
	text, _ := t.idTexts.Find(uint64(id))
	return textOrDigits(text, id)
}

func textOrDigits(text string, id ID) string {
	if text != "" || id == 0 {
		return text
	}
	return hex.EncodeToString(binary.BigEndian.AppendUint64(nil, uint64(id)))
}
