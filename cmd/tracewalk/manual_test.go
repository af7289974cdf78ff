package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/tracewalk/tracewalk/tui/keys"
)

const repository = "../.."

// page is a Markdown file of the manual.
type page struct {
	name   string // from the repository's root
	prose  string // all but the blocks
	blocks []block
}

// block is fenced code.
type block struct {
	language, text string
	follows        string // the language of a block right above it
}

var (
	fenced   = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	codeSpan = regexp.MustCompile("`([^`\n]+)`")
	link     = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading  = regexp.MustCompile(`(?m)^#+ (.+)$`)
	keyTable = regexp.MustCompile(`(?m)^\| Keys? \| (?:Action|View) .*\n((?:\|.*\n)+)`)
)

func contentOf(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(repository, name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func readPage(t *testing.T, name string) page {
	t.Helper()
	text, p := contentOf(t, name), page{name: name}
	end := 0
	for _, at := range fenced.FindAllStringSubmatchIndex(text, -1) {
		b := block{language: text[at[2]:at[3]], text: text[at[4]:at[5]]}
		if between := text[end:at[0]]; strings.TrimSpace(between) == "" && end > 0 {
			b.follows = p.blocks[len(p.blocks)-1].language
		}
		p.prose, p.blocks, end = p.prose+text[end:at[0]], append(p.blocks, b), at[1]
	}
	p.prose += text[end:]
	return p
}

func manual(t *testing.T) (pages []page) {
	t.Helper()
	names, _ := fs.Glob(os.DirFS(repository), "docs/*.md")
	for _, name := range append(names, "README.md", "CHANGELOG.md", "sample-traces/README.md") {
		pages = append(pages, readPage(t, name))
	}
	return pages
}

// firstGroups returns the first group of each match.
func firstGroups(pattern *regexp.Regexp, text string) (groups []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		groups = append(groups, match[1])
	}
	return groups
}

func TestManualLinksResolve(t *testing.T) {
	punctuation := regexp.MustCompile(`[^\pL\pN_ -]`)
	for _, p := range manual(t) {
		for _, target := range firstGroups(link, p.prose) {
			if strings.Contains(target, "://") {
				continue
			}
			path, anchor, _ := strings.Cut(target, "#")
			name := p.name
			if path != "" {
				name = filepath.Join(filepath.Dir(p.name), path)
			}
			if _, err := os.Stat(filepath.Join(repository, name)); err != nil {
				t.Errorf("%s: %v", p.name, err)
				continue
			}
			isTarget := func(title string) bool {
				return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title), ""), " ", "-") == anchor
			}
			if anchor != "" && !slices.ContainsFunc(firstGroups(heading, readPage(t, name).prose), isTarget) {
				t.Errorf("%s: no heading for %s", p.name, target)
			}
		}
	}
}

func TestManualIsListedInTheReadme(t *testing.T) {
	readme := contentOf(t, "README.md")
	for _, p := range manual(t) {
		if strings.HasPrefix(p.name, "docs/") && !strings.Contains(readme, "]("+p.name+") |") {
			t.Errorf("the README's table lacks %s", p.name)
		}
	}
}

func TestManualKeysMatchTheKeymap(t *testing.T) {
	names := strings.NewReplacer("↑", "up", "↓", "down", "←", "left", "→", "right", "pgdn", "pgdown")
	var documented, bound []string
	for _, p := range manual(t) {
		for row := range strings.Lines(strings.Join(firstGroups(keyTable, p.prose), "")) {
			documented = append(documented, firstGroups(codeSpan, names.Replace(strings.Split(row, "|")[1]))...)
		}
	}
	for _, group := range keys.Groups() {
		for _, binding := range group.Bindings {
			bound = append(bound, binding.Keys()...)
			if !slices.Contains(documented, binding.Keys()[0]) {
				t.Errorf("no table of keys has %s (%s)", binding.Keys()[0], binding.Help().Desc)
			}
		}
	}
	for _, name := range documented {
		if !slices.Contains(bound, name) {
			t.Errorf("a table of keys has %s, which does nothing", name)
		}
	}
}

func TestManualNamesEveryFlag(t *testing.T) {
	var all string
	for _, p := range manual(t) {
		all += contentOf(t, p.name)
	}
	root := newRootCommand()
	for _, cmd := range append(root.Commands(), root) {
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			spelling := "--" + flag.Name
			if flag.Shorthand != "" {
				spelling += "|-" + flag.Shorthand
			}
			if !regexp.MustCompile("[ `](" + spelling + ")[ `=\n]").MatchString(all) {
				t.Errorf("the manual lacks %s --%s", cmd.CommandPath(), flag.Name)
			}
		})
	}
}

// Go in the manual is quoted from a file that its page links to.
func TestManualQuotesRealCode(t *testing.T) {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	for _, p := range manual(t) {
		var sources string
		for _, target := range firstGroups(link, p.prose) {
			if strings.HasSuffix(target, ".go") {
				sources += squeeze(contentOf(t, filepath.Join(filepath.Dir(p.name), target)))
			}
		}
		for _, b := range p.blocks {
			if b.language == "go" && !strings.Contains(sources, squeeze(b.text)) {
				t.Errorf("%s: no file that it links to has:\n%s", p.name, b.text)
			}
		}
	}
}
