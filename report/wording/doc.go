// Package wording writes what the commands and the explorer both say, so that they say
// it alike. Its text is safe for a terminal unless a function says otherwise.
//
//   - number.go, money.go, time.go and measure.go write figures.
//   - label.go names spans, badge.go marks their outcomes, and errormessage.go finds what a failed one said.
//   - sentence.go words findings, alert.go alerts, and rule.go the results of rules.
//   - summary.go and stats.go sum up traces and statistics.
package wording
