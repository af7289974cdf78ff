//go:build cgo

package memlimit

// linksC says that threads are the C library's, as in a plain go install. A release has none.
const linksC = true
