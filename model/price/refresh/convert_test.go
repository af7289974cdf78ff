package main

import (
	"encoding/json"
	"strings"
	"testing"
)

func convertModel(t *testing.T, model string) (string, error) {
	t.Helper()
	var providers []provider
	if err := json.Unmarshal([]byte(`[{"id": "acme", "models": [`+model+`]}]`), &providers); err != nil {
		t.Fatal(err)
	}
	table, err := convert(providers, "1.0")
	_, line, _ := strings.Cut(table, "\nmodels\n")
	return strings.TrimSuffix(line, "\n"), err
}

func TestConvert(t *testing.T) {
	for _, test := range []struct{ name, model, want string }{
		{
			"missing rates fall back",
			`{"id": "m", "match": {"equals": "M"}, "prices": {"input_mtok": 1, "cache_write_mtok": 2, "output_mtok": 3, "requests_kcount": 5}}`,
			"m\t" + `[{"mtok":[1,1,2,2,3,3],"fee":0.005}]` + "\t=m",
		},
		{
			"tiers and periods become rows",
			`{"id": "m", "match": {"contains": "m"}, "prices": [
				{"prices": {"input_mtok": {"base": 1, "tiers": [{"start": 9, "price": 2}]}, "output_mtok": 3}},
				{"constraint": {"type": "start_date", "start_date": "1970-01-02"}, "prices": {}},
				{"constraint": {"type": "time_of_date", "start_time": "01:00:00Z", "end_time": "02:00:00Z"}, "prices": {}}]}`,
			"m\t" + `[{"mtok":[1,1,1,1,3,3]},{"above":9,"mtok":[2,2,2,2,3,3]},{"since":86400,"mtok":[0,0,0,0,0,0]},` +
				`{"daily":{"from":3600,"until":7200},"mtok":[0,0,0,0,0,0]}]` + "\t*m",
		},
		{
			"clauses are multiplied out, and a look-ahead is negated",
			`{"id": "m", "prices": {}, "match": {"and": [{"or": [{"starts_with": "a"}, {"ends_with": "b"}]}, {"regex": "^(?!(x|y))cd+"}]}}`,
			"m\t" + `[{"mtok":[0,0,0,0,0,0]}]` + "\t^a & ^c & ~^cd+ & !^(?:(x|y))\t$b & ^c & ~^cd+ & !^(?:(x|y))",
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
	} {
		if _, err := convertModel(t, model); err == nil || !strings.Contains(err.Error(), "provider acme: model m") {
			t.Errorf("%s: error = %v", model, err)
		}
	}
}
