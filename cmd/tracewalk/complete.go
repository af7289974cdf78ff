package main

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/model/query"
)

// addCompletions tells the shells what may follow each command and flag.
func addCompletions(root *cobra.Command) {
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		cmd.ValidArgsFunction = cobra.NoFileCompletions
		if strings.Contains(cmd.Use, "INPUT") || strings.Contains(cmd.Use, "@STORE") {
			cmd.ValidArgsFunction = completeInput
		}
		if strings.Contains(cmd.Use, "PROGRAM") {
			cmd.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
		}
		register := func(flag *pflag.Flag) {
			cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag.Name, flagCompletion(flag.Name)))
		}
		cmd.Flags().VisitAll(register)
		cmd.PersistentFlags().VisitAll(register)
	}
}

// flagCompletion returns what completes a flag's value. A flag that is not listed gets nothing.
func flagCompletion(name string) cobra.CompletionFunc {
	words := func(words ...string) cobra.CompletionFunc {
		return cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp|cobra.ShellCompDirectiveKeepOrder)
	}
	switch name {
	case "by":
		return completeKeys
	case "where", "before", "after":
		return completeTerm
	case "field":
		return completeField
	case "sort":
		return words(orderNames()...)
	case "limit", "lines":
		return words("10", "100", "all")
	case "max-chars":
		return words("200", "2000", "all")
	case "since", "until":
		return words("1h", "1d", "7d", "30d", "today", "yesterday", "monday")
	case "config":
		return cobra.FixedCompletions([]string{"toml"}, cobra.ShellCompDirectiveFilterFileExt)
	case "output", "record":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	}
	return cobra.NoFileCompletions
}

// completeInput offers the stores after an @, and otherwise leaves files to the shell.
func completeInput(cmd *cobra.Command, inputs []string, typed string) (found []string, _ cobra.ShellCompDirective) {
	if strings.HasPrefix(typed, "@") {
		found = append(found, cobra.CompletionWithDesc(ingest.AllStores, "Every coding agent's own logs"))
		found = append(found, cobra.CompletionWithDesc(ingest.Recordings, "What run, --proxy and --listen have recorded"))
		for _, store := range ingest.KnownAgentStores() {
			found = append(found, cobra.CompletionWithDesc(store.Input, store.Tool+"'s own logs"))
		}
		return startingWith(typed, found), cobra.ShellCompDirectiveNoFileComp
	}
	// A shell that is offered a command offers no file, and would turn "tr" into "tree"
	// although trace.jsonl is there.
	startsAsTyped := func(sub *cobra.Command) bool { return !sub.Hidden && strings.HasPrefix(sub.Name(), typed) }
	isFirstWord := len(inputs) == 0 && typed != ""
	if isFirstWord && slices.ContainsFunc(cmd.Commands(), startsAsTyped) {
		entries, _ := os.ReadDir(".")
		for _, entry := range entries {
			found = append(found, entry.Name())
		}
	}
	return startingWith(typed, found), cobra.ShellCompDirectiveDefault
}

// completeKeys completes the last key of a list such as run,agent.
func completeKeys(_ *cobra.Command, _ []string, typed string) (found []string, _ cobra.ShellCompDirective) {
	earlier := typed[:strings.LastIndex(typed, ",")+1]
	for _, key := range query.LabelNames() {
		if !slices.Contains(strings.Split(earlier, ","), key) {
			found = append(found, earlier+key)
		}
	}
	return startingWith(typed, found), cobra.ShellCompDirectiveNoFileComp
}

// completeTerm completes a term of a filter. No space follows a key, since its value is still to come.
func completeTerm(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	found := startingWith(typed, query.FilterTerms())
	if len(found) == 1 && strings.HasSuffix(found[0], ":") {
		return found, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	}
	return found, cobra.ShellCompDirectiveNoFileComp
}

func startingWith(typed string, words []string) []string {
	return slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, typed) })
}
