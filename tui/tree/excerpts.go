package tree

import "github.com/tracewalk/tracewalk/model"

// findExcerpts has the words around the filter's phrase read, for the matches on screen.
func (v *View) findExcerpts() {
	shown := v.shown
	if shown.filter != v.env.Filter {
		return
	}
	var spans []model.Span
	end := min(shown.cursor.Top+shown.height, len(shown.rows))
	for _, node := range shown.rows[shown.cursor.Top:end] {
		if shown.isMatch(node) {
			spans = append(spans, shown.span(node))
		}
	}
	v.excerpts.Find(v.env, spans, v.findExcerpts)
}

// isOnExcerpt reports whether the cursor's row shows an excerpt, which enter then opens in Read.
func (v *View) isOnExcerpt() bool {
	_, ok := v.excerpts.Of(v.env, v.shown.currentSpan())
	return ok && v.focus == onTree
}
