package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/model/price"
)

// options are the flags that every command has.
type options struct {
	prices  []string
	content bool
	keep    []string
}

func (o *options) addFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringArrayVar(&o.prices, "price", nil, "dollars per million tokens, as `[MODEL=]IN/OUT[/CACHED]` or MODEL=local")
	flags.BoolVar(&o.content, "content", false, "show messages, documents and whole user ids")
	flags.StringSliceVar(&o.keep, "keep", nil, "let one private `FIELD` through")
}

func (o *options) pricer() (*price.Pricer, error) {
	overrides := make([]price.Override, len(o.prices))
	for i, text := range o.prices {
		var err error
		if overrides[i], err = price.ParseOverride(text); err != nil {
			return nil, fmt.Errorf("--price: %w", err)
		}
	}
	return price.New(overrides...), nil
}
