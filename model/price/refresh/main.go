// Refresh rewrites the embedded price list from pydantic's genai-prices. It
// needs npm and Node 20 or later. From the repository's root:
//
//	go run ./model/price/refresh [-version 0.1.13]
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/tracewalk/tracewalk/model/price/genai"
)

const npmPackage = "@pydantic/genai-prices"

// printTable prints the table bundled in the package; it fetches nothing.
const printTable = `require("` + npmPackage + `").waitForUpdate().then(p => console.log(JSON.stringify(p)))`

func main() {
	version := flag.String("version", "latest", "version of "+npmPackage)
	dir := flag.String("dir", "model/price/list", "folder of the embedded list")
	flag.Parse()
	if err := refresh(*version, *dir); err != nil {
		fmt.Fprintln(os.Stderr, "refresh:", err)
		os.Exit(1)
	}
}

func refresh(version, dir string) error {
	if _, err := os.Stat(dir); err != nil {
		return fmt.Errorf("run this from the repository's root, or give -dir: %w", err)
	}
	upstream, err := download(version)
	if err != nil {
		return err
	}
	table, err := genai.Convert(upstream.prices, "genai-prices "+upstream.Version, upstream.published)
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "LICENSE"), upstream.licence, 0o644); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "prices.txt"), []byte(table), 0o644); err != nil {
		return err
	}
	fmt.Printf("wrote genai-prices %s to %s\n", upstream.Version, dir)
	return nil
}

// release is what is taken from one version of the upstream package.
type release struct {
	Version   string `json:"version"`
	licence   []byte
	prices    []byte
	published time.Time
}

// download installs the package in a temporary folder, and reads it there.
func download(version string) (*release, error) {
	work, err := os.MkdirTemp("", "genai-prices")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(work)
	if _, err := run(work, "npm", "install", "--prefix", ".", "--ignore-scripts", "--no-audit", npmPackage+"@"+version); err != nil {
		return nil, err
	}
	installed := filepath.Join(work, "node_modules", npmPackage)
	manifest, err := os.ReadFile(filepath.Join(installed, "package.json"))
	if err != nil {
		return nil, err
	}
	var r release
	if err := json.Unmarshal(manifest, &r); err != nil {
		return nil, fmt.Errorf("read package.json: %w", err)
	}
	r.licence, err = os.ReadFile(filepath.Join(installed, "LICENSE"))
	if err != nil {
		return nil, err
	}
	r.prices, err = run(work, "node", "-e", printTable)
	if err != nil {
		return nil, err
	}
	r.published, err = publicationTime(work, r.Version)
	return &r, err
}

// publicationTime asks the registry when a version was published.
func publicationTime(work, version string) (time.Time, error) {
	answer, err := run(work, "npm", "view", npmPackage, "time", "--json")
	if err != nil {
		return time.Time{}, err
	}
	var times map[string]time.Time
	if err := json.Unmarshal(answer, &times); err != nil {
		return time.Time{}, fmt.Errorf("read the times of the versions: %w", err)
	}
	if times[version].IsZero() {
		return time.Time{}, fmt.Errorf("the registry gives no time for version %s", version)
	}
	return times[version], nil
}

// run runs a program in dir, and returns its standard output.
func run(dir, program string, args ...string) ([]byte, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", program, err)
	}
	return out, nil
}
