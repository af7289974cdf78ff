package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/ingest/source/receiver"
	"github.com/tracewalk/tracewalk/model/price"
)

// options are the flags that every command has.
type options struct {
	prices  []string
	content bool
	keep    []string
	headers []string

	configPath string
	config     *config // once read
	assumed    assumptionFlags
	ruleTexts  []string
	receiver   *receiver.Receiver // with --listen
	recordPath string             // with --record FILE
}

func (o *options) addFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringArrayVar(&o.prices, "price", nil, "dollars per million tokens, as `[MODEL=]IN/OUT[/CACHED]` or MODEL=local")
	flags.BoolVar(&o.content, "content", false, "show messages, documents and whole user ids")
	flags.StringSliceVar(&o.keep, "keep", nil, "let one private `FIELD` through")
	flags.StringVar(&o.configPath, "config", "", "read prices and rules from this TOML `FILE`, not from tracewalk.toml and the user's")
	flags.StringArrayVar(&o.headers, "header", nil, "send `'NAME: VALUE'` to URL inputs; a bearer token can also be in TRACEWALK_TOKEN")
}

func (o *options) pricer() (*price.Pricer, error) {
	settings, err := o.settings()
	if err != nil {
		return nil, err
	}
	overrides := make([]price.Override, len(o.prices))
	for i, text := range o.prices {
		if overrides[i], err = price.ParseOverride(text); err != nil {
			return nil, fmt.Errorf("--price: %w", err)
		}
	}
	for _, setting := range settings.Prices {
		overrides = append(overrides, *setting.override)
	}
	return price.New(overrides...), nil
}
