package pipeline

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tracewalk/tracewalk/internal/memlimit"
	"github.com/tracewalk/tracewalk/internal/parallel"
	"github.com/tracewalk/tracewalk/internal/spill"
	"github.com/tracewalk/tracewalk/model"
)

// This file keeps a session within its memory. A load ends when its store is full. A session
// that follows drops its oldest spans instead (turnover.go).

// Limits bound what a session holds. A zero field takes its default.
type Limits struct {
	// Memory is the bytes that the process may use.
	Memory int64
	// Spans is how many the store holds, if the memory has room for them.
	Spans int
	// Content is the size of the file that takes content which cannot be read a second time.
	Content int64
	// KeepsContent has a session that follows drop spans before their content is written over.
	KeepsContent bool
}

// The memory is shared out by these divisors. What the store leaves is for the work that is done
// on it, and for garbage. A store that is followed gets less, since views hold older snapshots.
const (
	loadedStoreShare   = 2
	followedStoreShare = 4
	contentShare       = 16
	recordShare        = 12 // a record is copied as it grows, and then parsed
	memoryPerDecoder   = 64 << 20
)

const (
	maxContentInMemory = 32 << 20
	maxContentOnDisk   = 4 << 30
)

func (l Limits) withDefaults() Limits {
	l.Memory = min(cmp.Or(l.Memory, memlimit.Usable()), memlimit.Usable())
	l.Spans = cmp.Or(l.Spans, model.MaxSpans)
	l.Content = cmp.Or(l.Content, maxContentOnDisk)
	return l
}

func (l Limits) decoders() int { return int(min(int64(parallel.Cores()), l.Memory/memoryPerDecoder+1)) }

func (l Limits) newContentStore() *spill.Store {
	return spill.New(spill.Limits{Memory: min(l.Memory/contentShare, l.Content, maxContentInMemory), File: l.Content})
}

// newRecordStore returns a store for the copy of one large record, none of which may be lost.
func (l Limits) newRecordStore() *spill.Store {
	return spill.New(spill.Limits{Memory: l.Memory / contentShare, File: 2 * MaxRecord})
}

// largestWholeRecord is the size of the largest record that can be decoded in one piece.
func largestWholeRecord() int64 { return min(memlimit.Usable()/recordShare, MaxRecord) }

func errNoRoomForRecord() error {
	const message = "one record is larger than %d MiB, the most that tracewalk reads in the memory it has; write a record a line"
	return fmt.Errorf(message, largestWholeRecord()>>20)
}

// isFull reports whether the store has reached a limit.
func (w *writer) isFull() bool {
	limits := w.session.options.Limits
	room := limits.Memory / loadedStoreShare
	if w.session.options.Follow {
		room = limits.Memory / followedStoreShare
	}
	// The content of this store, and of the two that may still be read, must fit in the file.
	const contentPerStore = 4
	contentIsFull := limits.KeepsContent && w.session.content.Total()-w.contentBefore > limits.Content/contentPerStore
	return w.store.Len() > limits.Spans || w.store.Size() > room || contentIsFull
}

// keepWithinLimits is called after each block.
func (w *writer) keepWithinLimits(ctx context.Context) {
	s := w.session
	if err := s.content.Err(); err != nil && s.options.Follow && w.status[contentStatus] == "" {
		w.setStatus(contentStatus, "only the newest content is kept, for want of a temporary file: "+err.Error())
	}
	switch {
	case ctx.Err() != nil || !w.isFull():
	case s.options.Follow:
		w.useStore(w.dropOldest)
		w.deliverTurnover(ctx)
	case w.store.Len() > s.options.Limits.Spans:
		s.stop(fmt.Errorf("the input has more than %d spans, the most that tracewalk holds; %s", s.options.Limits.Spans, fullHint))
	default:
		const message = "the input has more than %d spans, the most that fit in the %d MiB of memory that tracewalk may use; %s"
		s.stop(fmt.Errorf(message, w.store.Len(), s.options.Limits.Memory>>20, fullHint))
	}
}

const (
	fullHint      = "open fewer files at a time, or use tracewalk tail"
	contentStatus = "content"
	droppedStatus = "dropped"
)
