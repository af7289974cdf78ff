// Package wording writes what the commands and the explorer both say, so that they say
// it alike. Its text is safe for a terminal unless a function says otherwise.
//
//   - number.go, money.go, time.go and measure.go write figures.
//   - label.go names spans, path.go shortens folders, and step.go has the signs of steps.
//   - badge.go marks outcomes, and errormessage.go finds what a failed span said.
//   - sentence.go words findings, score.go scores, and doubt.go doubts.
//   - alert.go words alerts, and rule.go the results of rules.
//   - summary.go and stats.go sum up traces and statistics.
//   - message.go words a conversation, and origin.go where a phrase came from.
//   - context.go names the sources of a context; cacheloss.go and advice.go say what to change.
//   - session.go words the state of a coding agent, and limits.go its quotas.
package wording
