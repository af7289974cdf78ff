package model

import (
	"regexp"
	"sync"
)

var releaseSuffix = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:[-@]20\d\d-?\d\d-?\d\d|[-:]latest)$`)
})

// WithoutRelease returns a model's name without a date or "latest" at its end, so that
// "gpt-4o-2024-08-06" becomes "gpt-4o". A size, as in llama3.2:1b, names another model and stays.
func WithoutRelease(name string) string { return releaseSuffix().ReplaceAllString(name, "") }
