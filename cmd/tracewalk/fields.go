package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/query"
)

// fieldsSetting is the table [fields] of a config file: the known key of each key of the user's.
type fieldsSetting map[string]any

// mappings lists the table's entries. TOML takes a dotted key that has no quotes for a table
// inside it, whose keys follow prefix.
func (s fieldsSetting) mappings(prefix string) ([]field.Mapping, error) {
	var all []field.Mapping
	for _, key := range slices.Sorted(maps.Keys(s)) {
		switch value := s[key].(type) {
		case string:
			all = append(all, field.Mapping{Key: prefix + key, Known: value})
		case map[string]any:
			inner, err := fieldsSetting(value).mappings(prefix + key + ".")
			if err != nil {
				return nil, err
			}
			all = append(all, inner...)
		default:
			return nil, fmt.Errorf(`[fields]: %q needs a known key in quotes, such as "output_tokens"`, prefix+key)
		}
	}
	return all, nil
}

// mapFields tells the field table what the keys of the config and of --field mean. It runs
// before every command, since filters are parsed before the inputs are read.
func (o *options) mapFields(cmd *cobra.Command, _ []string) error {
	if readsNoInput(cmd) {
		return nil
	}
	settings, err := o.loadConfig()
	if err != nil {
		return err
	}
	mappings := slices.Clone(settings.mappings)
	for _, text := range o.fields {
		equals := strings.LastIndexByte(text, '=')
		if equals < 1 {
			return fmt.Errorf("--field: %q is not KEY=KNOWN_KEY, such as 'Tokens Response=output_tokens'", text)
		}
		mappings = append(mappings, field.Mapping{Key: strings.TrimSpace(text[:equals]), Known: strings.TrimSpace(text[equals+1:])})
	}
	err = field.Map(mappings...)
	unknown, ok := errors.AsType[field.UnknownKeyError](err)
	if !ok {
		return err
	}
	origin := "--field"
	if slices.Contains(settings.mappings, unknown.Mapping) {
		origin = "config: [fields]"
	}
	return fmt.Errorf("%s: %w; %s", origin, err, knownKeyHint(unknown.Mapping))
}

// readsNoInput reports whether cmd is one of cobra's own, which must work despite a broken config.
func readsNoInput(cmd *cobra.Command) bool {
	name := cmd.Name()
	isCompletion := name == cobra.ShellCompRequestCmd || cmd.HasParent() && cmd.Parent().Name() == "completion"
	return name == "help" || isCompletion
}

func knownKeyHint(m field.Mapping) string {
	if meant := query.Closest(m.Known, field.CommonKeys()); meant != "" {
		return "did you mean " + meant + "?"
	}
	if m.Known != "" && field.Lookup(m.Key).Meaning != field.None {
		return fmt.Sprintf("your own key comes first, as in '%s=%s'", m.Known, m.Key)
	}
	return "use " + strings.Join(field.CommonKeys(), ", ") + " or " + field.Nothing
}

// completeField offers the known keys, once the user's own key has been typed.
func completeField(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	var completions []string
	if key, _, hasKey := strings.Cut(typed, "="); hasKey {
		for _, known := range append(field.CommonKeys(), field.Nothing) {
			completions = append(completions, key+"="+known)
		}
	}
	return completions, cobra.ShellCompDirectiveNoFileComp
}
