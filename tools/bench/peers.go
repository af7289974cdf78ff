package main

import (
	"os/exec"
	"strings"

	"github.com/tracewalk/tracewalk/tools/bench/workload"
)

// peer is another tool that totals the tokens of an input.
type peer struct {
	name    string
	program string
	args    []string // in which inputMark stands for the input's path
	check   checker
}

func (p *peer) installed() bool {
	_, err := exec.LookPath(p.program)
	return err == nil
}

const (
	// otlpSQL is the fastest of five forms tried. With nested columns, read_json takes five times as long.
	otlpSQL = `with spans as (select from_json(unnest(json_extract(json, '$.resourceSpans[*].scopeSpans[*].spans[*].attributes')),
	'[{"key": "varchar", "value": {"stringValue": "varchar", "intValue": "bigint"}}]') a from read_ndjson_objects('INPUT')),
keyed as (select list_transform(a, lambda x: x.key) k, a from spans)
select a[list_position(k, 'gen_ai.request.model')].value.stringValue as model, count(*),
	sum(a[list_position(k, 'gen_ai.usage.input_tokens')].value.intValue) as tokens_in,
	sum(a[list_position(k, 'gen_ai.usage.output_tokens')].value.intValue)
from keyed group by 1`

	sumSQL  = `select model, count(*), sum(input_tokens) as tokens_in, sum(output_tokens), sum(cached_input_tokens) from `
	csvSQL  = sumSQL + `read_csv('INPUT') group by 1`
	flatSQL = sumSQL + `read_json('INPUT', format = 'newline_delimited',
	columns = {model: 'varchar', input_tokens: 'bigint', output_tokens: 'bigint', cached_input_tokens: 'bigint'}) group by 1`
)

func duckDB(query string) *peer {
	return &peer{"DuckDB", "duckdb", []string{"-json", "-c", strings.Join(strings.Fields(query), " ")}, func(a answer) error {
		var rows []struct {
			Input number `json:"tokens_in"`
		}
		if err := a.decode(&rows); err != nil {
			return err
		}
		got := workload.Totals{}
		for _, row := range rows {
			got["input_tokens"] += int64(row.Input)
		}
		return a.truthFor("input_tokens").Check(got)
	}}
}

// ccusage finds its input through CLAUDE_CONFIG_DIR.
func ccusage(flags ...string) *peer {
	return &peer{"ccusage", "ccusage", append([]string{"claude", "session", "--offline", "--json"}, flags...), checkCCUsage}
}

func checkCCUsage(a answer) error {
	var report struct {
		Totals struct{ InputTokens, CacheCreationTokens, CacheReadTokens int64 }
	}
	if err := a.decode(&report); err != nil {
		return err
	}
	sum := report.Totals
	return a.truthFor("input_tokens").Check(workload.Totals{"input_tokens": sum.InputTokens + sum.CacheCreationTokens + sum.CacheReadTokens})
}
