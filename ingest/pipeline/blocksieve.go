package pipeline

import "github.com/tracewalk/tracewalk/internal/bytestring"

// Passes implements record.BlockTester.
func (r *blockReader) Passes(number uint32, test func(raw string) bool) bool {
	r.rawOf = 0
	data, err := r.store.get(number).bytes(r.raw)
	if err != nil {
		return true // decoding it will report the error
	}
	r.raw = data
	r.rawOf = number
	return test(bytestring.View(data))
}
