// Package count decides which records are one span, and which spans are model calls, so
// that each call is counted once. Each rule has a file, which gives its reason and the
// producers that make it needed. The rules are functions of small values: they keep no
// spans and know no store. order.go lists them in the order that they apply.
package count
