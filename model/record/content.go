package record

import (
	"errors"

	"github.com/tracewalk/tracewalk/model/field"
)

// Content reads again what the store does not keep: attributes, events and logs.
type Content interface {
	// NewReader returns a reader for one goroutine. It is quickest when asked
	// for records in the order that they were read.
	NewReader(unwanted Unwanted) ContentReader
	// MayHoldInputs is false while no record has an attribute whose Direction is Inward.
	MayHoldInputs() bool
}

// Unwanted marks the meanings of the attributes that the caller would ignore, so that
// a reader may spare the work of fetching them. Events and logs always come whole.
type Unwanted [field.Meanings]bool

// ContentReader fetches one record at a time. The caller must not change the result.
// Its texts stay valid, but the next call may overwrite its lists.
type ContentReader interface {
	Read(block, index uint32) (Detail, error)
}

// ErrSourceChanged says that a span's file no longer holds what was read from it.
var ErrSourceChanged = errors.New("source changed since it was read")
