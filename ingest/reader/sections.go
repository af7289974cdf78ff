package reader

import "slices"

// Section is where some records of a block begin that can be decoded without the earlier ones.
// It lasts until the next, so the details of one span need not cost a whole block.
type Section struct {
	Offset     uint32 // in the block
	FirstDraft uint32 // the index of the first draft that its records make
}

// shortestSection is in bytes. It keeps the sections of short records from filling the memory.
const shortestSection = 1 << 10

// noteSection begins a section with the draft that is about to be added, if the last is long enough.
func (b *Batch) noteSection() {
	if b.Offset-b.sectionStart >= shortestSection {
		b.sectionStart = b.Offset
		b.Sections = append(b.Sections, Section{Offset: uint32(b.Offset), FirstDraft: uint32(len(b.Drafts))})
	}
}

// rewindSections forgets a section whose first draft is gone, since that may have joined the one before.
func (b *Batch) rewindSections() {
	for len(b.Sections) > 0 && int(b.Sections[len(b.Sections)-1].FirstDraft) >= len(b.Drafts) {
		b.Sections = b.Sections[:len(b.Sections)-1]
	}
}

// AppendSections appends all the sections of a block: the one at its start, and those of its
// Decoded.Sections at which the syntax could have cut it.
func AppendSections(sections []Section, syntax Syntax, block []byte, noted []Section) []Section {
	sections = append(slices.Grow(sections, len(noted)+1), Section{})
	var from uint32
	for _, s := range noted {
		if syntax.Cut(block[from:s.Offset+1], 0, More) == int(s.Offset-from) {
			sections = append(sections, s)
			from = s.Offset
		}
	}
	return sections
}
