package files_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/tracewalk/tracewalk/ingest/source/files"
)

// scenario changes a file that starts with rows 1 and 2.
type scenario func(t *testing.T, f *following, path string)

var scenarios = map[string]scenario{
	"half-written row": func(t *testing.T, f *following, path string) {
		row := rows(3)
		add(t, path, row[:len(row)-3])
		f.expect(1, 2)
		add(t, path, row[len(row)-3:])
		f.expect(1, 2, 3)
	},
	"identical rows": func(t *testing.T, f *following, path string) {
		add(t, path, rows(2))
		f.expect(1, 2, 2)
	},
	"header again, and changed": func(t *testing.T, f *following, path string) {
		add(t, path, header+rows(3)+"model,output_tokens,input_tokens\r\ngpt-4o,1234,4\r\n")
		f.expect(1, 2, 3, 4)
	},
	"truncated": func(t *testing.T, f *following, path string) {
		write(t, path, "")
		f.expect(1, 2)
		add(t, path, "\ufeffmodel,output_tokens,input_tokens\ngpt-4o,1234,3\n")
		f.expect(1, 2, 3)
	},
	"truncated and grown past the offset": func(t *testing.T, f *following, path string) {
		write(t, path, header+rows(3, 4, 5))
		f.expect(1, 2, 3, 4, 5)
	},
	"truncated inside a row": func(t *testing.T, f *following, path string) {
		add(t, path, strings.TrimSuffix(rows(3), "34\n"))
		f.expect(1, 2)
		write(t, path, header+rows(3))
		f.expect(1, 2, 3)
	},
	"truncated under a writer that adds no header": func(t *testing.T, f *following, path string) {
		write(t, path, rows(3))
		f.expect(1, 2, 3)
	},
	"truncated under a writer that keeps its offset": func(t *testing.T, f *following, path string) {
		write(t, path, strings.Repeat("\x00", 100_000)+rows(3))
		f.expect(1, 2, 3)
		add(t, path, rows(4))
		f.expect(1, 2, 3, 4)
	},
	"rotated, with rows on both sides": func(t *testing.T, f *following, path string) {
		add(t, path, rows(3))
		must(t, os.Rename(path, path+".1"))
		write(t, path, header+rows(4))
		f.expect(1, 2, 3, 4)
		add(t, path+".1", rows(5))
		f.expect(1, 2, 3, 4, 5)
		must(t, os.Rename(path+".1", path+".2"))
		must(t, os.Rename(path, path+".1"))
		write(t, path, header+rows(6))
		f.expect(1, 2, 3, 4, 5, 6)
	},
	"rotated inside a row": func(t *testing.T, f *following, path string) {
		add(t, path, strings.TrimSuffix(rows(3), "34\n"))
		f.expect(1, 2)
		must(t, os.Rename(path, path+".1"))
		f.expect(1, 2)
		add(t, path+".1", "34\n")
		f.expect(1, 2, 3)
	},
	"replaced by a longer copy": func(t *testing.T, f *following, path string) {
		write(t, path+".tmp", header+rows(1, 2, 2, 9))
		f.expect(1, 2)
		write(t, path+".tmp", header+rows(1, 2, 2, 3))
		must(t, os.Rename(path+".tmp", path))
		f.expect(1, 2, 2, 3)
	},
	"replaced by another order": func(t *testing.T, f *following, path string) {
		write(t, path+".tmp", header+rows(3, 2, 1))
		must(t, os.Rename(path+".tmp", path))
		f.expect(1, 2, 3)
	},
	"deleted and made again at once": func(t *testing.T, f *following, path string) {
		must(t, os.Remove(path))
		write(t, path, header+rows(3, 4, 5))
		f.expect(1, 2, 3, 4, 5)
	},
	"folder deleted and made again": func(t *testing.T, f *following, path string) {
		must(t, os.RemoveAll(filepath.Dir(path)))
		f.expect(1, 2)
		if !f.says("waiting for") {
			t.Errorf("status is %q", f.Last.Status)
		}
		write(t, path, header+rows(3))
		f.expect(1, 2, 3)
		if f.says("waiting for") {
			t.Errorf("status is still %q", f.Last.Status)
		}
	},
}

func TestChangesToAFile(t *testing.T) {
	for name, play := range scenarios {
		for _, way := range []string{"named", "in a folder", "named, no handles", "in a folder, no handles"} {
			t.Run(name+"/"+way, func(t *testing.T) {
				t.Parallel()
				path := filepath.Join(t.TempDir(), "logs", "usage.csv")
				write(t, path, header+rows(1, 2))
				input := path
				if strings.HasPrefix(way, "in a folder") {
					input = filepath.Dir(path)
				}
				f := followManually(t, strings.HasSuffix(way, "no handles"), input)
				f.expect(1, 2)
				play(t, f, path)
			})
		}
	}
}

func TestRewrittenDocument(t *testing.T) {
	path := filepath.Join(t.TempDir(), "spans.json")
	document := func(spans int) string {
		var records []string
		for i := range spans {
			records = append(records, fmt.Sprintf(` {"span_id": "s%d", "input_tokens": %[1]d, "output_tokens": 1234}`, i+1))
		}
		return "[\n" + strings.Join(records, ",\n") + "\n]"
	}
	write(t, path, document(1))
	f := followManually(t, false, path)
	f.expect(1)
	write(t, path, document(2)[:80])
	f.expect(1)
	write(t, path, document(3))
	f.expect(1, 2, 3)
}

func TestPackedFilesGrow(t *testing.T) {
	text := header + rows(1, 2, 2, 3)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	must(t, err)
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	for line := range strings.Lines("\ufeff" + text) {
		_, err = writer.Write([]byte(line))
		must(t, err)
		must(t, writer.Flush())
	}
	must(t, writer.Close())

	for name, data := range map[string]string{"UTF-16": wide, "gzip": zipped.String()} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "usage")
			f := followManually(t, false, path)
			for at := 0; at < len(data); at += 7 {
				add(t, path, data[at:min(at+7, len(data))])
				f.catchUp()
			}
			f.expect(1, 2, 2, 3)
			if f.Last.ProblemCount > 1 {
				t.Errorf("problems: %v", f.Last.Problems)
			}
		})
	}
}

func TestLastRowOfAnOldFileNeedsNoLineEnd(t *testing.T) {
	path := filepath.Join(t.TempDir(), "usage.csv")
	write(t, path, header+strings.TrimSuffix(rows(1, 2), "\n"))
	fresh := follow(t, source(t, path))
	fresh.until("a word on the last row", func() bool { return fresh.says("the end of the last record") })
	expect(t, fresh.Last, 1)

	yesterday := time.Now().Add(-24 * time.Hour)
	must(t, os.Chtimes(path, yesterday, yesterday))
	followManually(t, false, path).expect(1, 2)
}

// The same run goes through events, and through the timer alone.
func TestFollowingByItself(t *testing.T) {
	for _, way := range []string{"events", "polling"} {
		for _, input := range []string{"a", "a/b/usage.csv"} {
			t.Run(way+"/"+input, func(t *testing.T) {
				t.Parallel()
				dir := t.TempDir()
				path, from := filepath.Join(dir, "a", "b", "usage.csv"), source(t, filepath.Join(dir, input))
				if way == "polling" {
					from = files.WithoutEvents(filepath.Join(dir, input))
				}
				f := follow(t, from)
				if !f.says("waiting for " + filepath.Join(dir, input)) {
					t.Errorf("status is %q", f.Last.Status)
				}
				write(t, path, header+rows(1))
				f.expect(1)
				if !f.Last.MayGetTraces {
					t.Error("an input that was waited for is no longer promising")
				}
				add(t, path, rows(2))
				f.expect(1, 2)
				must(t, os.Rename(path, path+".1"))
				write(t, path, header+rows(3))
				f.expect(1, 2, 3)
			})
		}
	}
}

func TestAFloodOfNewFiles(t *testing.T) {
	dir := t.TempDir()
	f := follow(t, source(t, dir))
	var want []int
	for i := 1; i <= 600; i++ {
		write(t, filepath.Join(dir, fmt.Sprint(i%7), fmt.Sprint(i%3), fmt.Sprint(i, ".csv")), header+rows(i))
		want = append(want, i)
	}
	f.expect(want...)
	add(t, filepath.Join(dir, "1", "1", "1.csv"), rows(601))
	f.expect(append(want, 601)...)
}

func TestEverythingIsLookedAtWhenEventsWereLost(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "sub", "a.csv"), header+rows(1))
	f := follow(t, files.AfterOverflow(dir, func() {
		add(t, filepath.Join(dir, "sub", "a.csv"), rows(2))
		write(t, filepath.Join(dir, "sub", "b.csv"), header+rows(3))
	}))
	expect(t, f.Last, 1, 2, 3)
}
