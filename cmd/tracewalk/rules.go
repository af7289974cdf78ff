package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/model/rule"
)

// addRuleFlag adds --rule to a command that then calls rules.
func (o *options) addRuleFlag(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&o.ruleTexts, "rule", nil, "what must hold, such as 'p95(duration) < 2s'; repeat it for each `RULE`")
}

// rules returns the rules of --rule or, without any, those of the config. It warns of
// one that looks written the wrong way round.
func (o *options) rules(cmd *cobra.Command) ([]*rule.Rule, error) {
	settings, err := o.loadConfig()
	if err != nil {
		return nil, err
	}
	var rules []*rule.Rule
	for _, text := range o.ruleTexts {
		parsed, err := rule.Parse(text, time.Now())
		if err != nil {
			return nil, fmt.Errorf("--rule: %w", err)
		}
		rules = append(rules, parsed)
	}
	if len(rules) == 0 {
		for _, setting := range settings.Rules {
			rules = append(rules, setting.rule)
		}
	}
	for _, r := range rules {
		if hint := r.Hint(); hint != nil {
			warn(cmd, "hint: "+hint.Error())
		}
	}
	return rules, nil
}
