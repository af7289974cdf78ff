package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/model/price"
)

// options holds the flags that commands share, and what is made from them. A command's
// run function is a method of options, and takes its own flags as an argument.
type options struct {
	// Every command has these flags.
	prices     []string
	content    bool
	keep       []string
	fields     []string
	headers    []string
	configPath string

	// A command has these if it calls assumed.addFlags or addRuleFlag.
	assumed   assumptionFlags
	ruleTexts []string

	config *config // nil until loadConfig has read it
	// newestFirst has stores read from their newest session back, for a screen that shows them as they come.
	newestFirst bool

	// These are set by --listen, --proxy and run.
	servers    []server
	ports      []int  // those that the explorer's header shows
	recordPath string // the FILE of --record, if one is named
}

func (o *options) addFlags(root *cobra.Command) {
	root.PersistentPreRunE = o.mapFields
	flags := root.PersistentFlags()
	flags.StringArrayVar(&o.prices, "price", nil, "`DOLLARS` per million tokens, as [MODEL=]IN/OUT[/CACHED[/WRITE]] or MODEL=local")
	flags.StringArrayVar(&o.fields, "field", nil, "say what a key of your own means, as `KEY=KNOWN_KEY`")
	flags.BoolVar(&o.content, "content", false, "show messages, documents and whole user ids")
	flags.StringSliceVar(&o.keep, "keep", nil, "let one private `FIELD` through")
	flags.StringVar(&o.configPath, "config", "", "read prices, rules and fields from this TOML `FILE`, not from tracewalk.toml and the user's")
	flags.StringArrayVar(&o.headers, "header", nil, "send `'NAME: VALUE'` to URL inputs; a bearer token can also be in TRACEWALK_TOKEN")
}

// pricer returns the list prices, overridden by --price and the config.
func (o *options) pricer() (*price.Pricer, error) {
	settings, err := o.loadConfig()
	if err != nil {
		return nil, err
	}
	overrides := make([]price.Override, len(o.prices))
	for i, text := range o.prices {
		overrides[i], err = price.ParseOverride(text)
		if err != nil {
			return nil, fmt.Errorf("--price: %w", err)
		}
	}
	for _, setting := range settings.Prices {
		overrides = append(overrides, *setting.override)
	}
	pricer := price.New(overrides...)
	if path, err := updatedPricesPath(); err == nil {
		pricer.PreferUpdate(path)
	}
	return pricer, nil
}
