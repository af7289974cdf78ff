package price

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/model/price/genai"
	"github.com/tracewalk/tracewalk/model/price/list"
)

// Update is a list that was fetched, ready to be saved for [OpenUpdate].
type Update struct {
	Text string
	// Models counts all that it has, and Added those that the built-in list lacks.
	Models, Added int
}

// NewUpdate converts and checks the JSON of genai-prices. It refuses an edition that is
// older than the built-in one.
func NewUpdate(data []byte, name string, now time.Time) (Update, error) {
	text, err := genai.Convert(data, name, now)
	if err != nil {
		return Update{}, fmt.Errorf("it is no genai-prices list: %w", err)
	}
	fetched, err := list.Open(text)
	if err != nil {
		return Update{}, err
	}
	models := fetched.Models()
	builtIn := list.BuiltIn().Models()
	update := Update{Text: text, Models: len(models)}
	for id := range models {
		if !builtIn[id] {
			update.Added++
		}
	}
	// The JSON has no date. But editions keep their retired models, so an older one lacks
	// more than it adds. A short list of a user's own is no edition at all.
	shared := update.Models - update.Added
	lacking := len(builtIn) - shared
	if shared > lacking && lacking > update.Added {
		return Update{}, fmt.Errorf("it is older than the built-in %s: it lacks %d of its models", list.BuiltIn().Name, lacking)
	}
	return update, nil
}

// OpenUpdate returns the list saved at path, or nil if there is no such file. The error
// says why a file that is there is not to be used.
func OpenUpdate(path string) (*list.List, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	updated, err := list.Open(bytestring.View(data))
	if err != nil {
		return nil, err
	}
	if !updated.Date.After(list.BuiltIn().Date) {
		return nil, errors.New("the built-in list is newer")
	}
	return updated, nil
}
