package wording

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// wholeDollars is the least amount that is written to the cent.
const wholeDollars = 0.99995

// Dollars writes an amount for a row: "$12.34", "$0.0182", "$0.000024".
func Dollars(amount float64) string {
	if math.Abs(amount) >= wholeDollars {
		return dollars(amount, 2)
	}
	return dollars(amount, 4)
}

// exactDollars writes a total with enough digits to check it: "$0.018150".
func exactDollars(amount float64) string {
	if math.Abs(amount) >= 100 {
		return dollars(amount, 2)
	}
	return dollars(amount, 6)
}

// dollars adds decimals to a tiny amount, so that two of its digits show.
func dollars(amount float64, decimals int) string {
	const mostDecimals = 10
	switch {
	case amount == 0:
		return "$0"
	case amount < 0:
		return "-" + dollars(-amount, decimals)
	}
	forTwoDigits := 1 - int(math.Floor(math.Log10(amount)))
	return "$" + Decimal(amount, min(max(decimals, forTwoDigits), mostDecimals))
}

// Cost writes what some calls cost: "$0.0182", "≥$0.0182" if some are unpriced,
// "$?" if all are, "local", or "" if there are no calls.
func Cost(t model.Totals) string { return cost(t, Dollars) }

// ExactCost is Cost with the digits of exactDollars.
func ExactCost(t model.Totals) string { return cost(t, exactDollars) }

func cost(t model.Totals, write func(float64) string) string {
	switch {
	case t.Calls == 0:
		return ""
	case t.Unpriced > 0 && t.Cost == 0 && t.Local == 0:
		return "$?"
	case t.Unpriced > 0:
		return "≥" + write(t.Cost)
	case t.Cost == 0 && t.Local > 0:
		return "local"
	}
	return write(t.Cost)
}

// CostColumn writes costs with one number of decimals, so that they line up.
type CostColumn struct{ decimals int }

// CostsOf returns the column for the parts of a whole. It has enough decimals to show
// two digits of an average call.
func CostsOf(whole model.Totals) CostColumn {
	const cheapCall = 0.001
	if paid := whole.Calls - whole.Unpriced - whole.Local; whole.Cost < cheapCall*float64(paid) {
		return CostColumn{decimals: 6}
	}
	return CostColumn{decimals: 4}
}

// Cost is like the function Cost. An amount that would round to nothing is "<$0.0001".
func (c CostColumn) Cost(t model.Totals) string {
	return cost(t, func(amount float64) string {
		switch least := math.Pow10(-c.decimals); {
		case amount <= 0, amount >= wholeDollars:
			return Dollars(amount)
		case amount >= least/2:
			return "$" + Decimal(amount, c.decimals)
		case t.Unpriced > 0:
			return "$0"
		default:
			return "<$" + Decimal(least, c.decimals)
		}
	})
}

// SpanCost writes the cost of a span and all below it, for the column of its trace,
// with "Σ" before a sum. A call that is under way has none yet.
func SpanCost(span model.Span) string {
	totals := span.Totals()
	if span.Running() && totals.Tokens() == 0 && totals.Cost == 0 {
		return ""
	}
	text := CostsOf(span.Trace().Totals()).Cost(totals)
	isExactAmount := totals.Unpriced == 0 && strings.Contains(text, "$")
	isSum := totals.Calls > 1 || !span.IsCall()
	if isExactAmount && isSum {
		return "Σ" + text
	}
	return text
}

// Working shows how a call's cost was reached, or why it has none:
// "1,500 in × $3.00 + 400 out × $15.00 per million = $0.0105". It is "" for other spans.
func Working(span model.Span) string {
	switch {
	case span.IsRepeat():
		return "counted at another span with the same call"
	case span.IsWrapper():
		return "repeats the calls below it, which are counted instead"
	case !span.IsCall():
		return ""
	case span.Unpriced():
		return "$?"
	}
	working := span.Working()
	var terms []string
	for _, term := range working.Terms {
		terms = append(terms, Count(term.Tokens)+" "+term.Label+" × "+Rate(term.PerMillion))
	}
	switch {
	case working.Source == model.PriceLocal:
		return "local"
	case working.Dollars == 0 && span.Usage().Tokens() == 0:
		return "no tokens recorded"
	case len(terms) == 0 && len(working.Fees) == 0:
		return Dollars(working.Dollars)
	}
	text := strings.Join(terms, " + ") + If(len(terms) > 0, " per million")
	for _, fee := range working.Fees {
		text = termtext.JoinPresent(" + ", text, Count(fee.Count)+" "+feeLabel(fee)+" × "+Rate(fee.Each))
	}
	return text + " = " + Dollars(working.Dollars)
}

func feeLabel(fee model.Fee) string {
	switch {
	case fee.Count == 1:
		return fee.Label
	case strings.HasSuffix(fee.Label, "ch"):
		return fee.Label + "es"
	}
	return fee.Label + "s"
}

// Rate writes a price with every digit that it has, and at least two.
func Rate(dollars float64) string {
	text := strconv.FormatFloat(dollars, 'f', 6, 64)
	afterCents := strings.IndexByte(text, '.') + len(".00")
	return "$" + text[:afterCents] + strings.TrimRight(text[afterCents:], "0")
}

// PriceOrigin says where a call's price came from, or for an unpriced call, how to
// give it one. It is "" for other spans.
func PriceOrigin(span model.Span) string {
	if !span.IsCall() {
		return ""
	}
	if span.PriceSource() == model.UnpricedUnit {
		return termtext.Line(span.Working().Basis) + ", which tracewalk does not count"
	}
	if span.Unpriced() {
		return "no price for " + cmp.Or(termtext.Line(span.Model()), "a call that names no model") + ": add " + PriceFlag(span.Model()) +
			If(span.Model() != "", OrUpdatePrices)
	}
	working := span.Working()
	basis := termtext.Line(working.Basis)
	switch working.Source {
	case model.PriceUser:
		return cmp.Or(basis, "your price")
	case model.PriceReported:
		return "as recorded in the trace"
	case model.PriceLocal, model.PriceResponseCache:
		return termtext.JoinPresent(": ", "no charge", basis)
	case model.PriceList, model.PriceListInDoubt:
		return termtext.JoinPresent(" of ", "list price", basis)
	default:
		return ""
	}
}

// OrUpdatePrices follows the advice to add a PriceFlag.
const OrUpdatePrices = ", or run tracewalk prices update"

// PriceFlag is the flag that would price a model's calls, quoted for a shell.
func PriceFlag(name string) string {
	if name == "" {
		return "--price IN/OUT"
	}
	return "--price " + shellWord(name+"=IN/OUT")
}

// priceFlags is priceFlag for the first few models, and how many more there are.
func priceFlags(models []string) (flags string, more int) {
	const mostListed = 3
	for _, name := range models[:min(len(models), mostListed)] {
		flags = termtext.JoinPresent(" ", flags, PriceFlag(name))
	}
	return flags, max(len(models)-mostListed, 0)
}

// shellWord quotes text from a trace that the user may paste into a shell.
func shellWord(text string) string {
	needsQuotes := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.:/=@", r)
	}
	if !strings.ContainsFunc(text, needsQuotes) {
		return text
	}
	return "'" + strings.ReplaceAll(termtext.Line(text), "'", `'\''`) + "'"
}
