package files

import (
	"bytes"
	"hash/crc32"
	"io"
)

// A file can be cut short and grow past our offset between two checks. So the bytes
// at its start, and those just before the offset, are checked to be what we read.
const (
	headSize = 64 << 10
	tailSize = 256
)

// fingerprint remembers enough of the bytes that are written to it to recognise them in a file.
type fingerprint struct {
	offset int64  // how many bytes were written
	head   uint32 // the checksum of the first headSize of them
	tail   []byte // the last tailSize of them
}

func (m *fingerprint) Write(data []byte) (int, error) {
	if m.offset < headSize {
		inHead := min(int64(len(data)), headSize-m.offset)
		m.head = crc32.Update(m.head, crc32.IEEETable, data[:inHead])
	}
	m.offset += int64(len(data))
	fresh := data[max(len(data)-tailSize, 0):]
	excess := max(len(m.tail)+len(fresh)-tailSize, 0)
	kept := copy(m.tail, m.tail[excess:])
	m.tail = append(m.tail[:kept], fresh...)
	return len(data), nil
}

// foundIn reports whether a file begins with what was written.
func (m *fingerprint) foundIn(file io.ReaderAt) bool {
	buffer := make([]byte, min(m.offset, headSize))
	if n, _ := file.ReadAt(buffer, 0); n < len(buffer) || crc32.ChecksumIEEE(buffer) != m.head {
		return false
	}
	n, _ := file.ReadAt(buffer[:len(m.tail)], m.offset-int64(len(m.tail)))
	return bytes.Equal(buffer[:n], m.tail)
}
