package ordered_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/internal/ordered"
)

func TestPartsAreWrittenInOrderUpToTheFirstError(t *testing.T) {
	var got, want strings.Builder
	broken := errors.New("broken")
	for number := range 70 {
		fmt.Fprint(&want, number, ";")
	}
	err := ordered.Write(&got, 100, func() ordered.PartWriter {
		return func(number int, w io.Writer) error {
			if number == 70 {
				return broken
			}
			fmt.Fprint(w, number)
			_, err := io.WriteString(w, ";")
			return err
		}
	})
	if !errors.Is(err, broken) || got.String() != want.String() {
		t.Errorf("wrote %s with the error %v", &got, err)
	}
}
