package workload

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"
)

// What a long run says. Each of its prompts has the question, and only the last has the claim.
const (
	LongRunQuestion = "Why do some invoices lose a cent?"
	LongRunClaim    = "half to even since March"
)

// writeLongRun generates one agent's run in OTLP, in which every call sends the whole history
// again. Its size is the number of messages in all its prompts.
func writeLongRun(path string, size int, seed uint64) (Written, error) {
	const inputPerMessage, outputPerCall = 180, 30
	calls := max(int(math.Sqrt(float64(size))), 2)
	random := rand.New(rand.NewPCG(seed, 0))
	out := &output{root: path}
	history := []string{genAIMessage("user", `"type":"text","content":"`+LongRunQuestion+`"`)}
	var input int
	for n := range calls {
		reply := genAIMessage("assistant", fmt.Sprintf(`"type":"tool_call","id":"c%d","name":"grep","arguments":{"path":"part%[1]d.py"}`, n))
		attributes := []attribute{
			{key: "gen_ai.operation.name", text: "chat"}, {key: "gen_ai.request.model", text: "gpt-4o"},
			count("gen_ai.usage.input_tokens", len(history)*inputPerMessage), count("gen_ai.usage.output_tokens", outputPerCall),
			messageList("gen_ai.input.messages", history...), messageList("gen_ai.output.messages", reply),
		}
		start := LastDay.Add(time.Duration(n) * time.Minute)
		out.line(`%s{"traceId":"%032x","spanId":"%016x","name":"chat","startTimeUnixNano":"%d","endTimeUnixNano":"%d","attributes":[%s]}%s`,
			otlpHead, 1, n+1, start.UnixNano(), start.Add(time.Second).UnixNano(), joined(attributes, otlpAttribute), otlpTail)
		input += len(history) * inputPerMessage
		result := toolOutput(random)
		if n == calls-2 {
			result += LongRunClaim
		}
		history = append(history, reply, genAIMessage("tool", fmt.Sprintf(`"type":"tool_call_response","id":"c%d","response":"%s"`, n, result)))
	}
	out.close()
	return Written{out.bytes, Totals{
		"model_calls": int64(calls), "input_tokens": int64(input), "output_tokens": int64(calls * outputPerCall),
	}}, out.err
}

func genAIMessage(role, part string) string {
	return `{"role":"` + role + `","parts":[{` + part + `}]}`
}

// messageList is an attribute whose text is a list in JSON, escaped as otlpAttribute needs it.
func messageList(key string, messages ...string) attribute {
	quoted := strconv.Quote("[" + strings.Join(messages, ",") + "]")
	return attribute{key: key, text: quoted[1 : len(quoted)-1]}
}

// toolOutput is about 1,200 bytes of words.
func toolOutput(random *rand.Rand) string {
	words := strings.Fields("tenant policy cursor ledger parser refund order worker export retry queue schema invoice")
	var text strings.Builder
	for range 175 {
		text.WriteString(words[random.IntN(len(words))] + " ")
	}
	return text.String()
}
