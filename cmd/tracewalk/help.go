package main

import (
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
)

// wrapFlagHelp has the descriptions of flags wrapped to the terminal's width. All other help is
// written to fit 80 columns.
func wrapFlagHelp(root *cobra.Command) {
	wrapped := ".FlagUsagesWrapped " + strconv.Itoa(styleOf(os.Stdout).Width)
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages", wrapped))
}
