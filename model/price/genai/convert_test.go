package genai

import (
	"strings"
	"testing"
	"time"
)

func convertModel(t *testing.T, model string) (string, error) {
	t.Helper()
	table, err := Convert([]byte(`[{"id": "acme", "models": [`+model+`]}]`), "a list", time.Now())
	_, line, _ := strings.Cut(table, "\nmodels\n")
	return strings.TrimSuffix(line, "\n"), err
}

func TestConvert(t *testing.T) {
	for _, test := range []struct{ name, model, want string }{
		{
			"missing rates fall back",
			`{"id": "m", "match": {"equals": "M"}, "prices": {"input_mtok": 1, "cache_write_mtok": 2, "output_mtok": 3, "requests_kcount": 5}}`,
			"m\t" + `{"rates":[{"mtok":[1,1,2,2,3,3],"fee":0.005}]}` + "\t=m",
		},
		{
			"tiers and periods become rows",
			`{"id": "m", "match": {"contains": "m"}, "prices": [
				{"prices": {"input_mtok": {"base": 1, "tiers": [{"start": 9, "price": 2}]}, "output_mtok": 3}},
				{"constraint": {"type": "start_date", "start_date": "1970-01-02"}, "prices": {}},
				{"constraint": {"type": "time_of_date", "start_time": "01:00:00Z", "end_time": "02:00:00Z"}, "prices": {}}]}`,
			"m\t" + `{"rates":[{"mtok":[1,1,1,1,3,3]},{"above":9,"mtok":[2,2,2,2,3,3]},{"since":86400,"mtok":[0,0,0,0,0,0]},` +
				`{"daily":{"from":3600,"until":7200},"mtok":[0,0,0,0,0,0]}]}` + "\t*m",
		},
		{
			"a variant overlays the standard rates from its date, which may have no type",
			`{"id": "m", "match": {"equals": "m"}, "context_window": 9, "price_variants": [
				{"when": {"processing": "batch"}, "constraint": {"start_date": "1970-01-04"}, "prices": {"input_mtok": 3}},
				{"when": {"processing": "batch"}, "constraint": {"start_date": "1970-01-02"}, "prices": {"input_mtok": 1}},
				{"when": {"speed": "fast"}, "constraint": {"start_time": "01:00:00Z", "end_time": "02:00:00Z"}, "prices": {}},
				{"when": {"route": "eu"}, "prices": {}}, {"when": {"service_tier": "default"}, "prices": {}}],
			"prices": [{"prices": {"input_mtok": 2, "output_mtok": 4}},
				{"constraint": {"start_date": "1970-01-03"}, "prices": {"input_mtok": 2, "output_mtok": 5}}]}`,
			"m\t" + `{"window":9,"rates":[{"mtok":[2,2,2,2,4,4]},{"since":172800,"mtok":[2,2,2,2,5,5]}],"tiers":{"batch":[` +
				`{"since":86400,"mtok":[1,1,1,1,4,4]},{"since":172800,"mtok":[1,1,1,1,5,5]},{"since":259200,"mtok":[3,3,3,3,5,5]}]}}` + "\t=m",
		},
		{
			"a unit other than tokens is named",
			`{"id": "m", "match": {"equals": "m"}, "prices": {"audio_hours": 3}}`,
			"m\t" + `{"unit":"seconds of audio","rates":[{"mtok":[0,0,0,0,0,0]}]}` + "\t=m",
		},
		{
			"clauses are multiplied out, and a look-ahead is negated",
			`{"id": "m", "prices": {}, "match": {"and": [{"or": [{"starts_with": "a"}, {"ends_with": "b"}]}, {"regex": "^(?!(x|y))cd+"}]}}`,
			"m\t" + `{"rates":[{"mtok":[0,0,0,0,0,0]}]}` + "\t^a & ^c & ~^cd+ & !^(?:(x|y))\t$b & ^c & ~^cd+ & !^(?:(x|y))",
		},
	} {
		if got, err := convertModel(t, test.model); err != nil || got != test.want {
			t.Errorf("%s:\n got %q, %v\nwant %q", test.name, got, err, test.want)
		}
	}
}

func TestConvertRefusesWhatItCannotKeep(t *testing.T) {
	for _, model := range []string{
		`{"id": "m", "match": {"regex": "a(?=b)"}, "prices": {}}`,
		`{"id": "m", "match": {"equals": "m"}, "prices": [{}, {"constraint": {"type": "weekday"}}]}`,
		`{"id": "m", "match": {"equals": "m"}}`,
		`{"id": "m", "match": {"equals": "a\tb"}, "prices": {}}`,
		`{"id": "m", "match": {"equals": "m"}, "prices": {"input_mtok": -1}}`,
	} {
		if _, err := convertModel(t, model); err == nil || !strings.Contains(err.Error(), "provider acme: model m") {
			t.Errorf("%s: error = %v", model, err)
		}
	}
}
