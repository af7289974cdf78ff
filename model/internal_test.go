package model

import (
	"testing"
	"unsafe"
)

// A million spans must fit in 200 MiB with their trees.
func TestRecordsStaySmall(t *testing.T) {
	if size := unsafe.Sizeof(entry{}); size > 88 {
		t.Errorf("an entry takes %d bytes", size)
	}
	if size := unsafe.Sizeof(node{}); size > 32 {
		t.Errorf("a node takes %d bytes", size)
	}
}
