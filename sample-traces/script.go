package samples

var (
	gpt4o  = llm{provider: "openai", name: "gpt-4o", readSpeed: 20_000, writeSpeed: 90}
	sonnet = llm{provider: "anthropic", name: "claude-sonnet-4-5", readSpeed: 15_000, writeSpeed: 75}
	llama  = llm{provider: "ollama", name: "llama3.2:3b", readSpeed: 2_500, writeSpeed: 60}
)

// writeReport is the simulated run: two rounds of planning, research and
// review that take about 20 seconds, and then a search that goes nowhere.
func (p *player) writeReport() {
	p.run("write_report", func(root *span) {
		p.round(root, "queue latency last week", "p95 rose from 180 ms to 940 ms on Tuesday", reply{Output: p.about(190), Finish: "stop"})
		p.round(root, "deploys on Tuesday", "worker 2.14 went out at 09:40", reply{Output: 256, Finish: "length"})
		p.runaway(root)
		p.agent(root, "planner", func(agent *span) {
			p.chat(agent, gpt4o, reply{Input: p.about(2400), Output: p.about(160), Finish: "stop"})
		})
	})
}

// round has the researcher search once and then write findings.
func (p *player) round(root *span, query, result string, findings reply) {
	p.agent(root, "planner", func(agent *span) {
		p.chat(agent, gpt4o, reply{Input: p.about(900), Output: p.about(120), Finish: "stop"})
	})
	p.agent(root, "researcher", func(agent *span) {
		prompt := p.about(1800)
		p.chat(agent, sonnet, reply{Input: prompt, Output: p.about(70), Finish: "tool_calls"})
		p.tool(agent, "search_logs", query, result)
		findings.Input = prompt + p.about(900)
		findings.Cached = prompt
		p.chat(agent, sonnet, findings)
	})
	p.agent(root, "critic", func(agent *span) {
		p.chat(agent, llama, reply{Input: p.about(3600), Output: p.about(80), Finish: "stop"})
	})
}

// runaway repeats one search, carrying every earlier result along as input.
func (p *player) runaway(root *span) {
	p.agent(root, "researcher", func(agent *span) {
		input := p.about(3200)
		for range 10 {
			p.chat(agent, sonnet, reply{Input: input, Output: p.about(40), Finish: "tool_calls"})
			p.tool(agent, "search_logs", "worker 2.14 errors", "too many matches; showing the first 200 lines")
			input += p.about(4200)
		}
		p.chat(agent, sonnet, reply{Input: input, Output: p.about(90), Finish: "stop"})
	})
}
