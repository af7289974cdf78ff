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

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/price"
	"github.com/tracewalk/tracewalk/model/rule"
)

// config is what the TOML files say. Each value is written as its flag would be.
type config struct {
	Prices  []priceSetting `toml:"prices"`
	Rules   []ruleSetting  `toml:"rules"`
	PriceAs string         `toml:"price_as"`
	Energy  *energyRates   `toml:"wh_per_1k"`
	Grid    *float64       `toml:"grid"`
	Fields  fieldsSetting  `toml:"fields"`

	mappings []field.Mapping // those of Fields
}

const configHelp = `the keys are prices, rules, price_as, wh_per_1k, grid and the table [fields], as in
  prices = ["gpt-4o=2.50/10", "llama3.2=local"]
  rules = ["p95(duration) < 2s"]`

// priceSetting is one entry of the list of prices. It applies only where no --price does.
type priceSetting struct{ override *price.Override }

func (p *priceSetting) UnmarshalText(text []byte) error {
	override, err := price.ParseOverride(string(text))
	override.Fallback = true
	p.override = &override
	return err
}

// ruleSetting is one entry of the list of rules.
type ruleSetting struct{ rule *rule.Rule }

func (r *ruleSetting) UnmarshalText(text []byte) (err error) {
	r.rule, err = rule.Parse(string(text), time.Now())
	return err
}

// loadConfig reads the file of --config, or else those of defaultConfigPaths that exist.
// It reads them only once.
func (o *options) loadConfig() (*config, error) {
	if o.config != nil {
		return o.config, nil
	}
	paths := []string{o.configPath}
	optional := o.configPath == ""
	if optional {
		paths = defaultConfigPaths()
	}
	all := new(config)
	for _, path := range paths {
		file, err := readConfig(path)
		if optional && errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		all.merge(file)
	}
	o.config = all
	return all, nil
}

// defaultConfigPaths returns the user's file, and then the one in the working folder.
func defaultConfigPaths() []string {
	const local = "tracewalk.toml"
	folder, err := os.UserConfigDir()
	if err != nil {
		return []string{local}
	}
	return []string{filepath.Join(folder, "tracewalk", "config.toml"), local}
}

// merge adds the lists of a later file to c, and lets its other values replace those of c.
func (c *config) merge(later config) {
	c.Prices = append(c.Prices, later.Prices...)
	c.Rules = append(c.Rules, later.Rules...)
	c.mappings = append(c.mappings, later.mappings...)
	c.PriceAs = cmp.Or(later.PriceAs, c.PriceAs)
	c.Energy = cmp.Or(later.Energy, c.Energy)
	c.Grid = cmp.Or(later.Grid, c.Grid)
}

func readConfig(path string) (file config, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return file, fmt.Errorf("config: %w", err)
	}
	const byteOrderMark = "\ufeff"
	data = bytes.TrimPrefix(data, []byte(byteOrderMark))
	err = toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&file)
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
	file.mappings, err = file.Fields.mappings("")
	if err != nil {
		return file, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

// hasEmptyTable reports whether a list holds {} where a text belongs.
func (c *config) hasEmptyTable() bool {
	return slices.Contains(c.Prices, priceSetting{}) || slices.Contains(c.Rules, ruleSetting{})
}
