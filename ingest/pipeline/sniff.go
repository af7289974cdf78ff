package pipeline

import (
	"bytes"
	"fmt"

	"github.com/tracewalk/tracewalk/ingest/reader"
)

const (
	// maxUnknownHead is how much of an input may come before its syntax is known.
	maxUnknownHead = blockSize / 2
	// maxRotatedHead is how far into a rotated file a header or first record is looked for.
	maxRotatedHead = 32 << 10
)

// findSyntax tries to tell the input's syntax from the pending bytes, and reports whether
// it could. It refuses the input when more bytes would not help.
func (s *Stream) findSyntax(flow reader.Flow) bool {
	head := s.pending.data
	syntax := s.inheritedSyntax(head)
	if syntax == nil {
		syntax = s.sniff(head, flow)
	}
	if syntax != nil {
		s.file.syntax.Store(&syntax)
		s.syntaxKnown = true
		s.replaced = nil
		return true
	}
	if len(head) >= maxUnknownHead || flow == reader.Ended && len(head) > 0 {
		s.refuse(explainBinary(head))
	}
	return false
}

// sniff returns the syntax of the first sniffer that knows head, or nil.
func (s *Stream) sniff(head []byte, flow reader.Flow) reader.Syntax {
	// An archive may hold text as it is, and so pass for it.
	if hasMagic(head, zipMagic) || isTar(head) {
		return nil
	}
	for _, sniffer := range s.sink.session.options.Sniffers {
		if syntax := sniffer(head, flow); syntax != nil {
			return syntax
		}
	}
	return nil
}

// inheritedSyntax returns the syntax of the file that this one replaced, if head has a line
// of text and announces no syntax itself. A program does not know that its CSV was rotated
// or emptied, so it writes no new header.
func (s *Stream) inheritedSyntax(head []byte) reader.Syntax {
	if s.replaced == nil {
		return nil
	}
	head = head[:min(len(head), maxRotatedHead)]
	hasLine := bytes.ContainsAny(bytes.TrimLeft(head, "\r\n"), "\r\n")
	isBinary := bytes.IndexByte(head, 0) >= 0
	if !hasLine || isBinary || s.sniff(head, reader.Paused) != nil {
		return nil
	}
	s.sink.waitForWriter()
	if syntax := s.replaced.syntax.Load(); syntax != nil && s.replaced.records > 0 {
		return *syntax
	}
	return nil
}

// The first bytes of some kinds of file.
const (
	gzipMagic      = "\x1f\x8b"
	zstdMagic      = "\x28\xb5\x2f\xfd"
	bzip2Magic     = "BZh"
	xzMagic        = "\xfd7zXZ"
	zipMagic       = "PK\x03\x04"
	sevenZipMagic  = "7z\xbc\xaf"
	oldOfficeMagic = "\xd0\xcf\x11\xe0"
	parquetMagic   = "PAR1"

	utf8Mark              = "\xef\xbb\xbf"
	utf16LittleEndianMark = "\xff\xfe"
	utf16BigEndianMark    = "\xfe\xff"
)

func hasMagic(head []byte, magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }

func isTar(head []byte) bool {
	const magicOffset = 256
	return len(head) > magicOffset && hasMagic(head[magicOffset:], "\x00ustar")
}

func isSpreadsheet(head []byte) bool {
	has := func(name string) bool { return bytes.Contains(head, []byte(name)) }
	if hasMagic(head, zipMagic) {
		return has("xl/workbook") || has("xl/worksheets") || has("opendocument.spreadsheet")
	}
	return hasMagic(head, oldOfficeMagic)
}

// unknownBinaryError is the refusal of a file that no syntax reads.
type unknownBinaryError string

func (e unknownBinaryError) Error() string { return string(e) }

// explainBinary says what to do with the binary files that people give by mistake.
func explainBinary(head []byte) unknownBinaryError {
	switch {
	case isSpreadsheet(head):
		return "this is a spreadsheet; save it as CSV and open that"
	case hasMagic(head, zipMagic), isTar(head), hasMagic(head, sevenZipMagic):
		return "this is an archive; unpack it and open the folder"
	case hasMagic(head, gzipMagic), hasMagic(head, zstdMagic):
		return unknownBinaryError(fmt.Sprintf("it is compressed more than %d times over, the most that tracewalk unpacks", maxLayers))
	case hasMagic(head, bzip2Magic), hasMagic(head, xzMagic):
		return "tracewalk unpacks only gzip and zstd; pipe it in through bzcat or xzcat"
	case hasMagic(head, parquetMagic):
		return "this is Parquet; export it as JSON lines or CSV and open that"
	}
	return "binary data of a kind that tracewalk does not read; " + formatsHint
}
