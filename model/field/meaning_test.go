package field

import "testing"

func TestEveryMeaningIsStoredOrContent(t *testing.T) {
	for m := None + 1; m < Meanings; m++ {
		if m.IsStored() == m.IsContent() && m != ErrorMessage {
			t.Errorf("meaning %d needs a row in the table of traits", m)
		}
	}
}
