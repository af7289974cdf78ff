package termtext

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Break is Wrap for code: it fills each line to the last cell, and keeps every space.
func Break(text string, width int) []string {
	return strings.Split(ansi.Hardwrap(text, max(width, 1), true), "\n")
}
