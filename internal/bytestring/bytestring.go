// Package bytestring converts between bytes and strings without copying.
package bytestring

import "unsafe"

// View returns bytes as a string that shares their memory. The string is valid only
// until the bytes are changed or reused, so a caller that keeps it must clone it.
func View(bytes []byte) string { return unsafe.String(unsafe.SliceData(bytes), len(bytes)) }

// Bytes returns text as bytes that share its memory. They must never be changed.
func Bytes(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }
