package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/model/price"
	"github.com/tracewalk/tracewalk/model/rule"
)

// config is what the TOML files say. Each value is written as its flag would be.
type config struct {
	Prices  []priceSetting `toml:"prices"`
	Rules   []ruleSetting  `toml:"rules"`
	PriceAs string         `toml:"price_as"`
	Energy  *energy        `toml:"wh_per_1k"`
	Grid    *float64       `toml:"grid"`
}

const configHelp = `the keys are prices, rules, price_as, wh_per_1k and grid, as in
  prices = ["gpt-4o=2.50/10", "llama3.2=local"]
  rules = ["p95(duration) < 2s"]`

type priceSetting struct{ override *price.Override }

func (p *priceSetting) UnmarshalText(text []byte) error {
	override, err := price.ParseOverride(string(text))
	override.Fallback, p.override = true, &override
	return err
}

type ruleSetting struct{ rule *rule.Rule }

func (r *ruleSetting) UnmarshalText(text []byte) (err error) {
	r.rule, err = rule.Parse(string(text), time.Now())
	return err
}

// settings reads --config, or else the user's file and then tracewalk.toml here.
// Later files add to the lists of earlier ones, and replace their other values.
func (o *options) settings() (*config, error) {
	if o.config != nil {
		return o.config, nil
	}
	paths := []string{o.configPath}
	if o.configPath == "" {
		paths = []string{"tracewalk.toml"}
		if folder, err := os.UserConfigDir(); err == nil {
			paths = []string{filepath.Join(folder, "tracewalk", "config.toml"), paths[0]}
		}
	}
	all := new(config)
	for _, path := range paths {
		file, err := readConfig(path)
		if o.configPath == "" && errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		all.Prices, all.Rules = append(all.Prices, file.Prices...), append(all.Rules, file.Rules...)
		all.PriceAs, all.Energy, all.Grid = cmp.Or(file.PriceAs, all.PriceAs), cmp.Or(file.Energy, all.Energy), cmp.Or(file.Grid, all.Grid)
	}
	o.config = all
	return all, nil
}

func readConfig(path string) (file config, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return file, fmt.Errorf("config: %w", err)
	}
	err = toml.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\ufeff")))).DisallowUnknownFields().Decode(&file)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return file, fmt.Errorf("%s:%d: unknown key %q; %s", path, line, strings.Join(unknown.Errors[0].Key(), "."), configHelp)
	}
	if broken, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := broken.Position()
		problem := strings.TrimPrefix(broken.Error(), "toml: ")
		if strings.HasPrefix(problem, "cannot ") { // the library's words for a wrong type name Go's types
			problem = "this value has the wrong type; " + configHelp
		}
		return file, fmt.Errorf("%s:%d: %s", path, line, problem)
	}
	if err != nil || file.hasEmptyTable() {
		return file, fmt.Errorf("%s: a value has the wrong type; %s", path, configHelp)
	}
	return file, nil
}

// hasEmptyTable reports whether a list holds {} where a text belongs.
func (c *config) hasEmptyTable() bool {
	return slices.Contains(c.Prices, priceSetting{}) || slices.Contains(c.Rules, ruleSetting{})
}

// addRuleFlag adds --rule to a command that then calls rules.
func (o *options) addRuleFlag(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&o.ruleTexts, "rule", nil, "what must hold, such as 'p95(duration) < 2s'; repeat it for each `RULE`")
}

// rules returns those of --rule, or without any, those of the config. It warns of
// one that looks written the wrong way round.
func (o *options) rules(cmd *cobra.Command) ([]*rule.Rule, error) {
	settings, err := o.settings()
	if err != nil {
		return nil, err
	}
	chosen := settings.Rules
	if len(o.ruleTexts) > 0 {
		chosen = make([]ruleSetting, len(o.ruleTexts))
		for i, text := range o.ruleTexts {
			if err := chosen[i].UnmarshalText([]byte(text)); err != nil {
				return nil, fmt.Errorf("--rule: %w", err)
			}
		}
	}
	rules := make([]*rule.Rule, len(chosen))
	for i, setting := range chosen {
		if rules[i] = setting.rule; setting.rule.Hint() != nil {
			warn(cmd, "hint: "+setting.rule.Hint().Error())
		}
	}
	return rules, nil
}
