package codex

import (
	"cmp"
	"strconv"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// session makes spans of one session's own lines.
type session struct {
	symbols   *record.Symbols
	thread    *turns.Thread
	id        string
	agentPath record.Symbol // a sub-agent's name, which is its title if its task is encrypted
	provider  record.Symbol
	model     record.Symbol
	tier      record.Amount // the thread's service tier
	window    record.Amount // the model's context window, as Codex last gave it

	noCounts        bool // the format has no usage, so no call waits for it
	hasUsageRecords bool // each call has a token_usage_record, so token_count events add nothing
	counter         counter

	turns int // how many have begun
	turn  turn
}

// turn is the state of the turn under way.
type turn struct {
	begunByEvent bool // so another event will end it, and a prompt does not
	hasEnded     bool
	hasPrompt    bool
	calls        int // how many have begun; their ids are made of these numbers
	call         call
	tools        map[record.ID]bool // those that the model has called
	script       record.ID          // the last tool, if it runs commands of its own
}

// anyAgent stands for the name of a sub-agent before the tool that spawns it has returned one.
const anyAgent record.Key = 1

// spawnKey ties a session's spawn_agent tool to the sub-agent that has this name there.
func spawnKey(session string, name record.Key) record.Key { return record.KeyOf(session) + name }

func (s *session) setHeader(header *record.Record, from *origin) {
	s.agentPath = from.agentPath
	s.provider = header.Provider
	s.counter.inherited = from.forked || from.historyElsewhere
	s.thread.Scope = header.Scope
	if from.parent == 0 {
		return
	}
	parent := s.symbols.Text(from.parent)
	s.thread.SubAgent = true
	s.thread.Scope.Session = from.parent
	s.thread.SpawnKeys = []record.Key{
		record.KeyOf(s.id),
		spawnKey(parent, record.KeyOf(s.symbols.Text(from.agentPath))),
		spawnKey(parent, anyAgent),
	}
}

func (s *session) end(emit turns.Emit) {
	s.closeCall(emit)
	s.thread.Leave(emit)
}

func (s *session) add(r *record.Record, n *lineFacts, emit turns.Emit) {
	s.window = cmp.Or(r.Measures[field.ContextWindow], s.window)
	switch n.event {
	case turnBegan:
		s.addTurnStart(r, n.at, emit)
	case prompted:
		s.addPrompt(r, n.at, emit)
	case modelChosen, tierChosen:
		s.takeSettings(r, n.event)
	case replied:
		s.addItem(r, n.at, emit)
	case replyCutShort:
		s.cutShort(r, n.at, emit)
	case tokensCounted:
		s.addTokenCount(r, n, emit)
	case onlyLimitsRead:
		s.attachLimits(r, n, emit)
	case usageRecorded:
		s.addUsageRecord(r, n.at, emit)
	case toolCalled:
		s.addToolCall(r, emit)
	case toolEnded:
		s.addToolOutput(r, emit)
	case commandRan:
		s.addCommand(r, emit)
	case compacted:
		s.thread.Add(turns.Tool, r, emit)
	case turnEnded:
		s.closeCall(emit)
		s.turn.begunByEvent = false
		s.turn.hasEnded = true
		r.End = n.at
		s.thread.Add(turns.End, r, emit)
	}
}

// takeSettings keeps the model and the service tier that a line sets, if it sets any.
func (s *session) takeSettings(r *record.Record, e event) {
	s.model = cmp.Or(r.Model, s.model)
	if tier := r.Measures[field.ServiceTier]; e == tierChosen || tier != 0 {
		s.tier = tier
	}
}

// beginTurn resets the state of the turn. It gives root a Trace if the line had none.
func (s *session) beginTurn(root *record.Record, emit turns.Emit) {
	s.closeCall(emit)
	s.turn = turn{}
	s.turns++
	if root.Trace == 0 {
		root.Trace = s.symbols.Intern(s.id + "-" + strconv.Itoa(s.turns))
	}
}

func (s *session) addTurnStart(root *record.Record, at int64, emit turns.Emit) {
	root.Start = at
	root.Flags = record.Running
	isUnderWay := s.thread.Turn() != 0 && !s.turn.hasEnded
	promptCameFirst := isUnderWay && s.turn.calls == 0 && !s.turn.begunByEvent
	if promptCameFirst {
		root.Trace = s.thread.Turn()
	} else {
		s.beginTurn(root, emit)
		root.Title = s.agentPath
	}
	s.turn.begunByEvent = true
	s.thread.Add(turns.Prompt, root, emit)
}

func (s *session) addPrompt(prompt *record.Record, at int64, emit turns.Emit) {
	if s.turn.begunByEvent {
		prompt.Trace = s.thread.Turn()
	} else {
		s.beginTurn(prompt, emit)
	}
	if s.turn.hasPrompt {
		prompt.Title = 0 // the user added to the turn while it ran
	}
	s.turn.hasPrompt = true
	prompt.Start = at
	s.thread.Add(turns.Prompt, prompt, emit)
}

func (s *session) addToolCall(tool *record.Record, emit turns.Emit) {
	if s.turn.tools == nil {
		s.turn.tools = map[record.ID]bool{}
	}
	s.turn.tools[tool.ID] = true
	s.turn.script = 0
	switch s.symbols.Text(tool.Name) {
	case "exec", "wait":
		s.turn.script = tool.ID
	case "spawn_agent":
		tool.Spawns = spawnKey(s.id, anyAgent)
		tool.AddDoubt(s.symbols, record.AbsentSubAgent)
	}
	s.thread.Add(turns.Tool, tool, emit)
}

func (s *session) addToolOutput(output *record.Record, emit turns.Emit) {
	s.turn.call.answered = true
	// What the model writes after a result is a new call. But the count of the last may still be to come.
	if s.turn.call.counted || s.noCounts {
		s.closeCall(emit)
	}
	if output.Spawns != 0 {
		// The output has a sub-agent's id, or else a name that only this session knows it by.
		s.thread.Add(turns.Result, &record.Record{ID: output.ID, Spawns: spawnKey(s.id, output.Spawns)}, emit)
	}
	s.thread.Add(turns.Result, output, emit)
}

// addCommand adds a command's times and outcome to the tool that it is, or else puts it
// under the script that ran it. A command that is neither is left out.
func (s *session) addCommand(command *record.Record, emit turns.Emit) {
	switch {
	case s.turn.tools[command.ID]:
		// The tool's own lines have given these.
		command.Name = 0
		command.Tool = 0
		command.Title = 0
		command.Origin = record.Origin{}
	case s.turn.script != 0:
		command.Parent = s.turn.script
	default:
		return
	}
	s.thread.Add(turns.Tool, command, emit)
}
