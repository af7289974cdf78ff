package pipeline

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/tracewalk/tracewalk/ingest/reader"
)

func (st *Stream) sniff(flow reader.Flow) bool {
	head := st.pending.data
	syntax := st.inherited(head)
	if syntax == nil {
		syntax = st.recognise(head, flow)
	}
	if syntax != nil {
		st.file.syntax.Store(&syntax)
		st.sniffed, st.earlier = true, nil
		return true
	}
	if len(head) >= blockSize/2 || flow == reader.Ended && len(head) > 0 {
		st.refuse(explainBinary(head))
	}
	return false
}

func (st *Stream) recognise(head []byte, flow reader.Flow) reader.Syntax {
	if isArchive(head) {
		return nil
	}
	for _, sniff := range st.sink.session.options.Sniffers {
		if syntax := sniff(head, flow); syntax != nil {
			return syntax
		}
	}
	return nil
}

const formatsHint = "tracewalk reads OTLP, JSON lines with span ids or token counts, a CSV with a token column, and more: see tracewalk help formats"

// announcement is how far into a file its header or first record is looked for.
const announcement = 32 << 10

// inherited returns the syntax of the file that this one replaced, if head has a line
// and announces none. A writer does not know that its CSV was rotated or emptied, so
// it writes no new header.
func (st *Stream) inherited(head []byte) reader.Syntax {
	head = head[:min(len(head), announcement)]
	if st.earlier == nil || !bytes.ContainsAny(bytes.TrimLeft(head, "\r\n"), "\r\n") ||
		bytes.IndexByte(head, 0) >= 0 || st.recognise(head, reader.Paused) != nil {
		return nil
	}
	st.sink.wait()
	if syntax := st.earlier.syntax.Load(); syntax != nil && st.earlier.records > 0 {
		return *syntax
	}
	return nil
}

// unknownBinary is the refusal of a file that no syntax reads.
type unknownBinary string

func (e unknownBinary) Error() string { return string(e) }

func isUnknownBinary(err error) bool { return errors.As(err, new(unknownBinary)) }

// explainBinary says what to do with the binary files that people give by mistake.
func explainBinary(head []byte) unknownBinary {
	starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	has := func(name string) bool { return bytes.Contains(head, []byte(name)) }
	switch {
	case starts(zipMagic) && (has("xl/workbook") || has("xl/worksheets") || has("opendocument.spreadsheet")), starts("\xd0\xcf\x11\xe0"):
		return "this is a spreadsheet; save it as CSV and open that"
	case starts(zipMagic), isTar(head), starts("7z\xbc\xaf"):
		return "this is an archive; unpack it and open the folder"
	case starts(gzipMagic), starts(zstdMagic):
		return unknownBinary(fmt.Sprintf("it is compressed more than %d times over, the most that tracewalk unpacks", maxLayers))
	case starts("BZh"), starts("\xfd7zXZ"):
		return "tracewalk unpacks only gzip and zstd; pipe it in through bzcat or xzcat"
	case starts("PAR1"):
		return "this is Parquet; export it as JSON lines or CSV and open that"
	}
	return "binary data of a kind that tracewalk does not read; " + formatsHint
}

const zipMagic = "PK\x03\x04"

// isArchive spots what may hold text as it is, and so pass for it.
func isArchive(head []byte) bool { return bytes.HasPrefix(head, []byte(zipMagic)) || isTar(head) }

func isTar(head []byte) bool {
	const at = 257
	return len(head) > at && head[at-1] == 0 && bytes.HasPrefix(head[at:], []byte("ustar"))
}
