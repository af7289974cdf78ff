package spool

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tracewalk/tracewalk/internal/spill"
)

func TestReadsWhatWasWritten(t *testing.T) {
	data := make([]byte, 2*pageSize+100)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	buffer := Buffer{Store: spill.New(spill.Limits{Memory: 1 << 20})}
	for chunk := range slices.Chunk(data, 5000) {
		_, _ = buffer.Write(chunk)
	}
	for _, offset := range []int{0, pageSize - 1, pageSize, 2*pageSize - 50, len(data), 3 * pageSize} {
		got := make([]byte, pageSize+10)
		n, err := buffer.ReadAt(got, int64(offset))
		want := data[min(offset, len(data)):min(offset+len(got), len(data))]
		if !bytes.Equal(got[:n], want) || errors.Is(err, io.EOF) != (len(want) < len(got)) {
			t.Errorf("at %d: read %d bytes with %v, want %d", offset, n, err, len(want))
		}
	}
}
