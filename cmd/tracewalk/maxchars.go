package main

import (
	"cmp"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/report"
)

// maxCharsFlag is --max-chars.
type maxCharsFlag report.MaxChars

func addMaxCharsFlag(cmd *cobra.Command) {
	cmd.Flags().Var(new(maxCharsFlag), "max-chars", "cut every message to `N` characters, or show all")
}

// maxChars is what --max-chars asks for, or the usual if the command lacks that flag.
func maxChars(cmd *cobra.Command) report.MaxChars {
	if flag := cmd.Flag("max-chars"); flag != nil {
		return report.MaxChars(*flag.Value.(*maxCharsFlag))
	}
	return report.UsualChars
}

func (m *maxCharsFlag) Type() string { return "count" }

func (m *maxCharsFlag) String() string {
	if *m <= 0 {
		return ""
	}
	return strconv.Itoa(int(*m))
}

func (m *maxCharsFlag) Set(text string) error {
	var limit limitFlag
	err := limit.Set(text)
	*m = maxCharsFlag(cmp.Or(report.MaxChars(limit), report.AllChars))
	return err
}
