package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/report/archive"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

func newArchiveCommand(o *options) *cobra.Command {
	return &cobra.Command{
		Use:   "archive [@STORE...]",
		Short: "Keep the numbers of coding agents' logs before they are deleted",
		Long: `Keep the numbers of coding agents' logs, for when the agents delete them, as
Claude Code does after 30 days. @claude, @all and the other stores then read the
archive too, and count no call twice.

The archive is in the state folder. It has each step's times, tokens, model,
tool, session and project path, and never a prompt, title, command or result.
Run it as often as you like: it adds only what is new, and is safe to run twice
at once or to kill.`,
		Example: `  tracewalk archive
  tracewalk archive @claude`,
		RunE: o.runArchive,
	}
}

func (o *options) runArchive(cmd *cobra.Command, names []string) error {
	if o.privacy().Reveals() {
		return errors.New("the archive never holds content, so --content and --keep do not apply; to keep a log whole, copy it")
	}
	stores, err := storesToArchive(names)
	if err != nil {
		return err
	}
	// A store that cannot be read must not cost the others their history.
	var failures []error
	for _, store := range stores {
		if err := archiveStore(cmd, store); err != nil {
			failures = append(failures, fmt.Errorf("%s was not archived in full: %w", store.Input, err))
		}
	}
	return errors.Join(failures...)
}

// storesToArchive returns the stores that were named, or else all that have logs.
func storesToArchive(names []string) ([]ingest.AgentStore, error) {
	known := ingest.KnownAgentStores()
	for _, name := range names {
		isKnown := slices.ContainsFunc(known, func(store ingest.AgentStore) bool { return store.Input == name })
		if !isKnown && name != ingest.AllStores {
			return nil, fmt.Errorf("%s: only a store such as @claude can be archived; for a file, use tracewalk redact", name)
		}
	}
	wantsAll := len(names) == 0 || slices.Contains(names, ingest.AllStores)
	stores := slices.DeleteFunc(ingest.AgentStores(), func(store ingest.AgentStore) bool {
		return !wantsAll && !slices.Contains(names, store.Input)
	})
	if len(stores) == 0 {
		return nil, fmt.Errorf("there are no logs to archive; to see where they were sought, try tracewalk stats %s", cmp.Or(append(names, "@claude")...))
	}
	return stores, nil
}

func archiveStore(cmd *cobra.Command, store ingest.AgentStore) error {
	folder, err := store.ArchiveFolder()
	if err != nil {
		return err
	}
	update := ingest.Load(cmd.Context(), pipeline.Options{}, store.Logs())
	printProblems(cmd.ErrOrStderr(), update)
	added, err := archive.Add(cmd.Context(), folder, update.Snapshot)
	if err := cmp.Or(err, update.Err); err != nil {
		return err
	}
	news := "nothing new"
	if added.Turns > 0 {
		news = wording.Plural(added.Turns, "turn") + " of " + wording.Plural(added.Sessions, "session") + " added"
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s: %s; the archive is %s\n", store.Input, news, termtext.Line(folder))
	return err
}
