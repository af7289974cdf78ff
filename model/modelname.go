package model

import (
	"regexp"
	"sync"
)

var releaseSuffix = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:[-@]20\d\d-?\d\d-?\d\d|[-:]latest)$`)
})

// WithoutRelease takes off a model's name what tells one release from the next: a date,
// or "latest". A size, as in llama3.2:1b, makes another model, and stays.
func WithoutRelease(name string) string { return releaseSuffix().ReplaceAllString(name, "") }
