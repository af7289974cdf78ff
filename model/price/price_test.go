package price_test

import (
	"fmt"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/price"
	"github.com/tracewalk/tracewalk/model/record"
)

var (
	noon     = time.Date(2026, 10, 14, 12, 0, 0, 0, time.UTC).UnixNano()
	ordinary = model.Charge{Usage: record.Usage{Input: 1000, Output: 100}, At: noon}
)

func near(a, b float64) bool { return math.Abs(a-b) < 1e-12 }

func pricer(t *testing.T, prices ...string) *price.Pricer {
	t.Helper()
	var overrides []price.Override
	for _, text := range prices {
		override, err := price.ParseOverride(text)
		if err != nil {
			t.Fatal(err)
		}
		overrides = append(overrides, override)
	}
	return price.New(overrides...)
}

// explain also checks that the working agrees with the cost and adds up to it.
func explain(t *testing.T, tariff model.Tariff, charge model.Charge) model.Working {
	t.Helper()
	working := tariff.Explain(charge)
	if dollars, source := tariff.Cost(&charge); dollars != working.Dollars || source != working.Source {
		t.Errorf("Cost = %v, %v, but Explain = %+v", dollars, source, working)
	}
	var sum float64
	for _, fee := range working.Fees {
		sum += float64(fee.Count) * fee.Each
	}
	for _, term := range working.Terms {
		sum += float64(term.Tokens) * term.PerMillion / 1e6
	}
	if working.Source != model.PriceReported && !near(sum, working.Dollars) {
		t.Errorf("terms add up to %v in %+v", sum, working)
	}
	return working
}

// The costs in calls.tsv are those of genai-prices 0.1.13.
func TestKnownCalls(t *testing.T) {
	data, err := os.ReadFile("testdata/calls.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		fields := strings.Split(line, "\t")
		t.Run(fields[0], func(t *testing.T) {
			at, err := time.Parse(time.RFC3339, fields[1])
			if err != nil {
				t.Fatal(err)
			}
			var u record.Usage
			if _, err := fmt.Sscan(strings.Join(fields[4:8], " "), &u.Input, &u.Output, &u.CacheRead, &u.CacheWrite); err != nil {
				t.Fatal(err)
			}
			tariff := price.New().Tariff(model.Route{Provider: fields[2], Model: fields[3]})
			working := explain(t, tariff, model.Charge{Usage: u, At: at.UnixNano()})
			got := fmt.Sprintf("%.10g", working.Dollars)
			if working.Source == model.Unpriced {
				got = "unpriced"
			}
			if got != fields[8] {
				t.Errorf("cost = %s, want %s: %+v", got, fields[8], working)
			}
		})
	}
}

func TestNames(t *testing.T) {
	for _, test := range []struct {
		route model.Route
		want  string // the start of the basis; empty for unpriced
	}{
		{model.Route{Model: " models/gemini-2.5-flash ", Provider: "gcp.gen_ai"}, "google gemini-2.5-flash"},
		{model.Route{Model: "publishers/google/models/gemini-2.5-flash"}, "google gemini-2.5-flash"},
		{model.Route{Model: "gpt-4.1-2025-04-14", RequestModel: "helpdesk", Provider: "azure.ai.openai"}, "openai gpt-4.1"},
		{model.Route{Model: "helpdesk", RequestModel: "gpt-4o", Provider: "azure.ai.inference"}, "openai gpt-4o"},
		{model.Route{Model: "llama-3.1-8b-instant", Provider: "groq.chat"}, "groq llama-3.1-8b-instant"},
		{model.Route{Model: "llama-3.1-8b-instant", Address: "api.groq.com"}, "groq llama-3.1-8b-instant"},
		{model.Route{Model: "llama-3.1-8b-instant", Provider: "openai", Address: "https://api.groq.com/openai/v1"}, "groq "},
		{model.Route{Model: "groq/llama-3.1-8b-instant", Provider: "litellm"}, "groq "},
		{model.Route{Model: "meta-llama/llama-3.3-70b-instruct"}, "openrouter "},
		{model.Route{Model: "global.anthropic.claude-haiku-4-5-20251001-v1:0", Provider: "anthropic"}, "aws global."},
		{model.Route{Model: "bedrock/meta.llama3-1-8b-instruct-v1:0"}, "aws meta.llama3-1-8b"},
		{model.Route{Model: "claude-opus-4-6[1m]", Provider: "strands-agents"}, "anthropic claude-opus-4-6"},
		{model.Route{Model: "openai:gpt-4o"}, "openai gpt-4o"},
		{model.Route{Model: "gpt-4o-helpdesk", Provider: "openai"}, ""},
		{model.Route{Model: "text-embedding-3-small"}, "openai text-embedding-3-small"},
		{model.Route{Model: "sonar-pro"}, "perplexity sonar-pro"},
		{model.Route{Model: "claude-opus-5-6[1m]"}, "anthropic claude-opus-5-6"},
		{model.Route{Model: "claude-opus-5-6-20261201", Provider: "anthropic"}, "anthropic claude-opus-5-6"},
		{model.Route{Model: "openai/gpt-6.3-astra"}, "openai gpt-6.3-astra"},
		{model.Route{Model: "mistral-large-latest", Address: "http://10.0.0.7:8000"}, "mistral mistral-large"},
		{model.Route{Model: "groq/llama-3.3-70b-versatile", Address: "localhost"}, "groq "},
		{model.Route{Model: "deepseek-v4-pro", Provider: "deepseek", Address: "localhost"}, "deepseek "},
		{model.Route{Model: "kimi-k2.5", Address: "http://litellm"}, "moonshotai "},
		{model.Route{Model: "kimi-k2.5", Address: "localhost:4000"}, "moonshotai "},
		{model.Route{Model: "gpt-6.4-astra"}, ""},
		{model.Route{Model: "whisper-1"}, "openai whisper-1 is billed in seconds of audio"},
		{model.Route{Model: "llama3.2"}, ""},
		{model.Route{Provider: "openai"}, ""},
		{model.Route{}, ""},
	} {
		got := explain(t, price.New().Tariff(test.route), ordinary)
		if !strings.HasPrefix(got.Basis, test.want) || (got.Source == model.Unpriced) != (test.want == "") {
			t.Errorf("%+v: got %v %q, want %q", test.route, got.Source, got.Basis, test.want)
		}
	}
}

func TestOrderOfSources(t *testing.T) {
	for _, test := range []struct {
		model    string
		reported float64
		prices   []string
		source   model.PriceSource
		dollars  float64
	}{
		{"gpt-4o", 0.5, []string{"3/15"}, model.PriceUser, 0.0045},
		{"qwen3:8b", 0, []string{"3/15"}, model.PriceUser, 0.0045},
		{"gpt-4o", 0.5, []string{"gpt-4o=local"}, model.PriceLocal, 0},
		{"gpt-4o", 0.5, nil, model.PriceReported, 0.5},
		{"qwen3:8b", 0.5, nil, model.PriceReported, 0.5},
		{"acme", 0.5, nil, model.PriceReported, 0.5},
		{"deepseek-r1:8b", 0, nil, model.PriceLocal, 0},
		{"gpt-4o", 0, []string{"acme=3/15"}, model.PriceList, 0.0035},
		{"gpt-4o", -1, nil, model.PriceList, 0.0035},
		{"gpt-4o", math.NaN(), nil, model.PriceList, 0.0035},
		{"gpt-4o", math.Inf(1), nil, model.PriceList, 0.0035},
		{"acme", 0, nil, model.Unpriced, 0},
	} {
		charge := ordinary
		charge.Reported = test.reported
		got := explain(t, pricer(t, test.prices...).Tariff(model.Route{Model: test.model}), charge)
		if got.Source != test.source || !near(got.Dollars, test.dollars) {
			t.Errorf("%+v: got %+v", test, got)
		}
	}
}

func TestWorking(t *testing.T) {
	usage := record.Usage{Input: 250_000, CacheRead: 200_000, CacheWrite: 30_000, CacheWriteHour: 10_000, Output: 900, Reasoning: 400}
	got := explain(t, price.New().Tariff(model.Route{Model: "claude-sonnet-4-5"}), model.Charge{Usage: usage, At: noon})
	want := []model.Term{
		{Label: "in", Tokens: 20_000, PerMillion: 6},
		{Label: "cached", Tokens: 200_000, PerMillion: 0.6},
		{Label: "cache write", Tokens: 20_000, PerMillion: 7.5},
		{Label: "cache write 1h", Tokens: 10_000, PerMillion: 12},
		{Label: "out", Tokens: 900, PerMillion: 22.5, Output: true},
	}
	if !reflect.DeepEqual(got.Terms, want) || got.Basis != "anthropic claude-sonnet-4-5, above 200k input tokens" {
		t.Errorf("got %+v", got)
	}
}

func TestBasisNamesDateAndHours(t *testing.T) {
	tariff := price.New().Tariff(model.Route{Model: "deepseek-v4-pro"})
	for at, want := range map[int64]string{
		noon:                       "deepseek deepseek-v4-pro, since 2026-08-17",
		noon - 10*int64(time.Hour): "deepseek deepseek-v4-pro, 01:00 to 04:00 UTC",
	} {
		if got := tariff.Explain(model.Charge{At: at}).Basis; got != want {
			t.Errorf("basis = %q, want %q", got, want)
		}
	}
}

func TestCallWithoutTimeTakesTodaysPrice(t *testing.T) {
	tariff := price.New().Tariff(model.Route{Model: "o3"}) // $10/$40 until June 2025
	if got := explain(t, tariff, model.Charge{Usage: ordinary.Usage}); !near(got.Dollars, 0.0028) {
		t.Errorf("got %+v", got)
	}
}

func TestOversizedPartsAreBilledOnce(t *testing.T) {
	usage := record.Usage{Input: 100, CacheRead: 80, CacheWrite: 500, CacheWriteHour: 900, Output: 10, Reasoning: 50}
	got := explain(t, pricer(t, "1/1/1").Tariff(model.Route{}), model.Charge{Usage: usage})
	if !near(got.Dollars, 110e-6) {
		t.Errorf("got %+v", got)
	}
}

func TestHosted(t *testing.T) {
	p := pricer(t, "9/9", "Acme=1/2", "gpt-4o=local")
	charge := ordinary
	charge.Reported = 7
	for name, want := range map[string]float64{"GPT-4o": 0.0035, "acme": 0.0012, "groq/llama-3.3-70b-versatile": 0.000669} {
		tariff, err := p.Hosted(name)
		if err != nil {
			t.Fatal(err)
		}
		if got := explain(t, tariff, charge); !near(got.Dollars, want) {
			t.Errorf("%s: got %+v, want %v", name, got, want)
		}
	}
	if _, err := p.Hosted("gpt-4o-helpdesk"); err == nil || !strings.Contains(err.Error(), "gpt-4o-helpdesk") {
		t.Errorf("unknown model: error = %v", err)
	}
}

func TestCostDoesNotAllocate(t *testing.T) {
	tariff := price.New().Tariff(model.Route{Model: "deepseek-v4-pro"})
	if n := testing.AllocsPerRun(10, func() { tariff.Cost(&ordinary) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkCost(b *testing.B) {
	tariff := price.New().Tariff(model.Route{Model: "claude-sonnet-4-5"})
	for b.Loop() {
		tariff.Cost(&ordinary)
	}
}

func BenchmarkTariff(b *testing.B) {
	for _, name := range []string{"gpt-4o", "acme-chat", "acme/chat"} {
		b.Run(name, func(b *testing.B) {
			p := price.New()
			for b.Loop() {
				p.Tariff(model.Route{Model: name})
			}
		})
	}
}
