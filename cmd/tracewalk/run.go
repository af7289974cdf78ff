package main

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/ingest/source/proxy"
	"github.com/tracewalk/tracewalk/ingest/source/receiver"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/live"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/rule"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui"
)

// runFlags are the flags of run.
type runFlags struct {
	record      recordFlags
	proxy       proxyFlags
	enforce     bool
	allowDoubts bool
}

func newRunCommand(o *options) *cobra.Command {
	f := new(runFlags)
	cmd := &cobra.Command{
		Use:   "run [flags] -- PROGRAM [ARGUMENT...]",
		Short: "Run a program, unchanged, and trace its model calls",
		Long: `Run a program, unchanged, and trace its calls to OpenAI, Anthropic, Gemini and
Ollama.

The program's SDK is pointed at a proxy on loopback, by OPENAI_BASE_URL and the
like, and its OpenTelemetry spans are received too. It keeps the terminal, its
signals and its exit status. At the end come a summary on standard error and, in
a terminal, the explorer.`,
		Example: `  tracewalk run -- python agent.py
  tracewalk run --record run.jsonl --record-content -- node agent.js
  tracewalk run --rule 'sum(cost) < 0.50' --enforce -- python agent.py`,
		RunE: func(cmd *cobra.Command, command []string) error { return o.runProgram(cmd, command, f) },
	}
	cmd.Flags().SetInterspersed(false) // flags after the program are its own
	cmd.Flags().BoolVar(&f.enforce, "enforce", false, "once a rule is broken, refuse further calls with HTTP 402")
	cmd.Flags().BoolVar(&f.allowDoubts, "allow-doubts", false, "with --enforce, go on after a call that has no price or no token counts")
	o.addRuleFlag(cmd)
	f.record.addFlags(cmd)
	f.proxy.addFlags(cmd)
	return cmd
}

// tracedRun is a program and the servers that take its calls and spans.
type tracedRun struct {
	name     string
	rules    []*rule.Rule
	budget   *rule.Budget // asked only with --enforce
	proxy    *proxy.Proxy
	receiver *receiver.Receiver
	child    *child
}

func (o *options) runProgram(cmd *cobra.Command, command []string, f *runFlags) error {
	if len(command) == 0 {
		return errors.New("no program to run; try tracewalk run -- python agent.py")
	}
	rules, err := o.rules(cmd)
	if err != nil {
		return err
	}
	if err := f.check(cmd, rules); err != nil {
		return err
	}
	pricer, err := o.pricer()
	if err != nil {
		return err
	}
	recorder, err := f.record.open(nil, o.keep)
	if err != nil {
		return err
	}
	defer f.record.close(cmd)

	r := &tracedRun{name: runName(command), rules: rules, budget: rule.NewBudget(rules, f.allowDoubts), child: newChild(command)}
	defer o.closeServers()
	if err := o.openRunServers(cmd, r, f, recorder); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	session := ingest.Start(ctx, pipeline.Options{Pricer: pricer, Follow: true, Details: true}, r.proxy, r.receiver)
	defer session.Close()
	final := make(chan pipeline.Update, 1)
	go func() { final <- alertOnBreaches(cmd, r, session.Updates()) }()

	ending, err := r.child.run()
	if err != nil {
		warn(cmd, err.Error())
		return exitError(ending.status)
	}
	if ending.status != 0 {
		r.proxy.Fail(ending.errorType())
	}
	stop()
	last := <-final
	// From here on, a failure of ours is reported but must not hide the program's status.
	err = errors.Join(last.Err, o.summarise(cmd, r, last))
	if last.Snapshot.Len() > 0 && !ending.toldToQuit && ownsTerminal() {
		err = errors.Join(err, o.exploreEnded(cmd, r.name, last))
	}
	if err != nil {
		warn(cmd, err.Error())
	}
	return exitError(ending.status)
}

func (f *runFlags) check(cmd *cobra.Command, rules []*rule.Rule) error {
	switch {
	case f.enforce && len(rules) == 0:
		return errors.New("--enforce needs a rule, such as --rule 'sum(cost) < 0.50'")
	case f.allowDoubts && !f.enforce:
		return errors.New("--allow-doubts needs --enforce")
	}
	return f.proxy.check(cmd)
}

// openRunServers opens the proxy and the receiver, and points the run's child at them.
func (o *options) openRunServers(cmd *cobra.Command, r *tracedRun, f *runFlags, recorder receiver.Recorder) (err error) {
	options := proxy.Options{Run: r.name, Recorder: recorder}
	if f.enforce {
		options.Admit = admitWithin(cmd, r.budget)
	}
	r.proxy = proxy.New(options)
	o.servers = append(o.servers, r.proxy)
	if f.proxy.upstream != "" {
		if err := f.proxy.route(r.proxy); err != nil {
			return err
		}
	}
	r.receiver, err = receiver.Listen(receiver.Options{Host: receiver.Loopback, Recorder: recorder, Quiet: true})
	if err != nil {
		return err
	}
	o.servers = append(o.servers, r.receiver)
	environment := childEnvironment{getenv: os.Getenv, dotEnv: readDotEnv(), warn: func(message string) { warn(cmd, message) }}
	environment.pointAtReceiver(r.receiver.Ports())
	err = environment.pointAtProxy(r.proxy)
	r.child.Env = append(os.Environ(), environment.changes...)
	return err
}

// admitWithin returns a proxy.Options.Admit that keeps to a budget.
func admitWithin(cmd *cobra.Command, budget *rule.Budget) func(*model.Snapshot) error {
	return func(snapshot *model.Snapshot) error {
		exceeded, err := budget.Exceeded(cmd.Context(), snapshot)
		if exceeded == nil {
			return err
		}
		reason := wording.Refusal(*exceeded)
		// A broken rule has an alert of its own.
		warn(cmd, "refusing calls from now on."+wording.If(exceeded.Outcome != rule.Broken, " "+reason))
		return errors.New(reason)
	}
}

// alertOnBreaches takes updates to their end, and returns the last. It raises no other kind
// of alert, since the terminal is the program's.
func alertOnBreaches(cmd *cobra.Command, r *tracedRun, updates <-chan pipeline.Update) (last pipeline.Update) {
	watcher := rule.NewWatcher(r.rules...)
	for update := range updates {
		last = update
		// Nothing here can fail, since the command's context never ends.
		var breaches []rule.Result
		if turnover := update.Turnover; turnover != nil {
			breaches, _ = watcher.Observe(cmd.Context(), turnover.Before)
			_ = watcher.Cross(cmd.Context(), turnover)
			_ = r.budget.Cross(cmd.Context(), turnover)
		}
		latest, _ := watcher.Observe(cmd.Context(), update.Snapshot)
		breaches = append(breaches, latest...)
		for i := range breaches {
			printAlert(cmd, live.Alert{Kind: live.Breach, Result: &breaches[i]}, true)
		}
	}
	return last
}

func (o *options) summarise(cmd *cobra.Command, r *tracedRun, last pipeline.Update) error {
	all := query.All(last.Snapshot)
	summary := report.Run{Name: r.name, Set: withLoops(cmd, all), Doubts: all.Doubts()}
	summary.Refused = r.proxy.Refused()
	summary.Unrecorded = r.proxy.Unrecorded()
	for _, each := range r.rules {
		result, err := each.Check(cmd.Context(), all)
		if err != nil {
			return err
		}
		summary.Results = append(summary.Results, result)
	}
	err := summary.Write(report.Output{Writer: cmd.ErrOrStderr(), Style: styleOf(os.Stderr)})
	last.NoTraces = nil // the summary has said why, so that every problem is to be listed
	printProblems(cmd.ErrOrStderr(), last)
	return err
}

// exploreEnded shows a reading that is over.
func (o *options) exploreEnded(cmd *cobra.Command, name string, last pipeline.Update) (err error) {
	updates := make(chan pipeline.Update, 1)
	last.Turnover = nil
	updates <- last
	close(updates)
	screen := tui.Options{Inputs: []string{name}, ContentUnrecorded: !recordsContent(cmd)}
	screen.Assumptions, err = o.assumptions()
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	_, err = o.runScreen(ctx, cmd, stop, screen, updates)
	return err
}
