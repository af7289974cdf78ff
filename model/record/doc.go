// Package record is the vocabulary that readers and the store share: a Record of one
// span, with its ids, labels, usage and measures, and the Detail that is read on demand.
// It holds no spans itself.
package record
