//go:build !cgo

package memlimit

const linksC = false
