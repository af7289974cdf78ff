package samples

import (
	"encoding/json"
	"fmt"
	"time"
)

// span is one flat JSON line.
type span struct {
	TraceID   string            `json:"trace_id"`
	ID        string            `json:"span_id"`
	ParentID  string            `json:"parent_id,omitempty"`
	RunID     string            `json:"run_id"`
	Name      string            `json:"name"`
	Kind      string            `json:"kind"`
	Agent     string            `json:"agent,omitempty"`
	Start     time.Time         `json:"started_at"`
	End       *time.Time        `json:"ended_at"` // null while running
	Provider  string            `json:"provider,omitempty"`
	Model     string            `json:"model,omitempty"`
	Tool      string            `json:"tool_name,omitempty"`
	Arguments map[string]string `json:"gen_ai.tool.call.arguments,omitempty"`
	Result    string            `json:"gen_ai.tool.call.result,omitempty"`
	reply
}

func (s *span) child(name, kind string) *span {
	return &span{TraceID: s.TraceID, ParentID: s.ID, RunID: s.RunID, Agent: s.Agent, Name: name, Kind: kind}
}

func (p *player) writeSpan(s *span) {
	if p.playing() {
		p.err = json.NewEncoder(p.spans).Encode(s)
	}
}

const usageHeader = "ts,run_id,agent,model,input_tokens,output_tokens,cached_input_tokens," +
	"prompt_eval_s,eval_s,total_s,tokens_per_s,done_reason\n"

// writeUsage appends the CSV row of a finished call that spent a share of its
// time reading the prompt.
func (p *player) writeUsage(s *span, readingShare float64) {
	if !p.playing() {
		return
	}
	total := s.End.Sub(s.Start).Seconds()
	timings := fmt.Sprintf(",,%.3f,", total)
	// Only Ollama reports how the time divides.
	if writing := total * (1 - readingShare); s.Provider == "ollama" && writing > 0 {
		timings = fmt.Sprintf("%.3f,%.3f,%.3f,%.1f", total-writing, writing, total, float64(s.Output)/writing)
	}
	_, p.err = fmt.Fprintf(p.usage, "%s,%s,%s,%s,%d,%d,%d,%s,%s\n",
		s.End.Format(time.RFC3339), s.RunID, s.Agent, s.Model, s.Input, s.Output, s.Cached, timings, s.Finish)
}
