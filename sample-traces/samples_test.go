package samples

import (
	"os"
	"strings"
	"testing"
)

func TestEverySampleIsEmbeddedAndDescribed(t *testing.T) {
	readme, err := os.ReadFile("README.md")
	if err != nil {
		t.Fatal(err)
	}
	entries, err := os.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, ".") || strings.HasSuffix(name, ".go") || name == "README.md" {
			continue
		}
		if _, err := Files.Open(name); err != nil {
			t.Error(err)
		}
		if !strings.Contains(string(readme), "`"+name) {
			t.Errorf("README.md does not describe %s", name)
		}
	}
}
