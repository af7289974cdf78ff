package record

// These doubts are raised while a span is read, and are dropped if the rest of the input turns
// out to settle them. They are known by their Text, which recordings store, so it must not change.

// OnlyTotal is the doubt about a call whose tokens are not split into input and output. Another
// report of the call may have the parts.
var OnlyTotal = Doubt{
	Kind:    MissingUsage,
	Figures: OnUsage &^ OnTotal,
	Text:    "{call has|calls have} only a total of tokens, which is counted as input",
}

// OneCount is the doubt about a call that has its input or its output, but not both. Another
// report of the call may have the other.
var OneCount = Doubt{
	Kind:    MissingUsage,
	Figures: OnUsage,
	Text:    "{call lacks|calls lack} the count of input or of output, so totals are too low",
}

// LargerTotal is the doubt about a call whose total has tokens that none of its other counts
// explain. It stands unless the call is counted elsewhere.
var LargerTotal = Doubt{
	Kind:    MissingUsage,
	Figures: OnUsage,
	Text:    "{call has|calls have} a total above input plus output; the rest is not counted, so totals may be too low",
}

// SumOfRequests is the doubt about a record that sums several requests. It stands if the record
// is counted as a call, and not as their wrapper.
var SumOfRequests = Doubt{
	Kind:    Incomplete,
	Figures: OnCount,
	Text:    "{record sums|records sum} many requests, so the count of calls is too low",
}

// InputAtExit is the doubt about a call whose input comes with the totals at the end of its session.
var InputAtExit = Doubt{
	Kind:    MissingUsage,
	Figures: OnUsage &^ OnOutput,
	Text:    "{call has|calls have} no count of input, which Copilot CLI logs only as it exits, so totals are too low",
}

// EarlyOutput is the doubt about a call whose output was counted as its reply began. A later
// line may have the final count.
var EarlyOutput = Doubt{
	Kind:    MissingUsage,
	Figures: OnOutput | OnTotal | OnCost,
	Text:    "{call has|calls have} only an early count of output, so totals are too low",
}

// UnloggedCall is the doubt about a step that calls a model of its own. It stands unless its turn
// has a sum of the usage that no call shows, as a stream gives.
var UnloggedCall = Doubt{
	Kind:    MissingUsage,
	Figures: OnUsage | OnCount,
	Text:    "Claude Code does not log the usage of {compaction or web search|compactions or web searches}, so totals are too low",
}

// MaxEarlyOutput is the largest count of output that may be an early one.
const MaxEarlyOutput = 32

// AbsentSubAgent is the doubt about a tool that starts a sub-agent. It stands if the tool ends
// well with nothing below it.
var AbsentSubAgent = Doubt{
	Kind:    Incomplete,
	Figures: OnEverything &^ (OnDuration | OnDate),
	Text:    "{sub-agent's log is|sub-agents' logs are} not in the input, so totals are too low; open the folder that has all logs",
}
