package keys

import (
	"strings"

	tea "charm.land/bubbletea/v2"
)

// namedKeys are the keys that Parse knows by name.
var namedKeys = map[string]tea.KeyPressMsg{
	"up":        {Code: tea.KeyUp},
	"down":      {Code: tea.KeyDown},
	"left":      {Code: tea.KeyLeft},
	"right":     {Code: tea.KeyRight},
	"pgup":      {Code: tea.KeyPgUp},
	"pgdown":    {Code: tea.KeyPgDown},
	"home":      {Code: tea.KeyHome},
	"end":       {Code: tea.KeyEnd},
	"enter":     {Code: tea.KeyEnter},
	"esc":       {Code: tea.KeyEscape},
	"tab":       {Code: tea.KeyTab},
	"backspace": {Code: tea.KeyBackspace},
	"space":     {Code: tea.KeySpace, Text: " "},
}

// Parse returns the presses for keys that are separated by spaces, such as
// "e e enter ctrl+o". A word that names no key is typed letter by letter.
func Parse(names string) []tea.KeyPressMsg {
	var presses []tea.KeyPressMsg
	for name := range strings.FieldsSeq(names) {
		if press, ok := namedKeys[name]; ok {
			presses = append(presses, press)
			continue
		}
		if letter, ok := strings.CutPrefix(name, "ctrl+"); ok && len(letter) == 1 {
			presses = append(presses, tea.KeyPressMsg{Code: rune(letter[0]), Mod: tea.ModCtrl})
			continue
		}
		for _, letter := range name {
			presses = append(presses, tea.KeyPressMsg{Code: letter, Text: string(letter)})
		}
	}
	return presses
}
