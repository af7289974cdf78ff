package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/ingest/source/remote"
	"github.com/tracewalk/tracewalk/model/price"
	"github.com/tracewalk/tracewalk/model/price/genai"
	"github.com/tracewalk/tracewalk/report/wording"
)

func newPricesUpdateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "update [URL]",
		Short: "Fetch the newest price list",
		Long: `Fetch the newest genai-prices list, check it, and keep it in your cache folder.
From then on it comes before the built-in list. On any failure, the list that
you had stays.

No other command fetches prices. The default URL is
` + genai.Newest,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, addresses []string) error {
			if err := updatePrices(cmd, priceListAddress(addresses)); err != nil {
				return fmt.Errorf("prices are unchanged: %w", err)
			}
			return nil
		},
	}
}

// updatedPricesPath is where "prices update" keeps its list.
func updatedPricesPath() (string, error) {
	folder, err := os.UserCacheDir()
	return filepath.Join(folder, "tracewalk", "prices.txt"), err
}

func priceListAddress(given []string) string {
	if len(given) == 0 {
		return genai.Newest
	}
	return given[0]
}

func updatePrices(cmd *cobra.Command, address string) error {
	path, err := updatedPricesPath()
	if err != nil {
		return err
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return errors.New("the URL must start with https:// or http://")
	}
	data, err := downloadPrices(cmd.Context(), address)
	if err != nil {
		return fmt.Errorf("%s: %w", remote.Name(address), err)
	}
	update, err := price.NewUpdate(data, "genai-prices from "+parsed.Host, time.Now())
	if err != nil {
		return fmt.Errorf("%s: %w", remote.Name(address), err)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	err = writePrivateFile(cmd.Context(), path, func(w io.Writer) error {
		_, err := io.WriteString(w, update.Text)
		return err
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Saved the prices of %s in %s; the built-in list lacks %s.\n",
		wording.Plural(update.Models, "model"), path, wording.Count(update.Added))
	return nil
}

// downloadPrices sends none of the credentials that are meant for URL inputs.
func downloadPrices(ctx context.Context, address string) ([]byte, error) {
	const (
		timeout = time.Minute
		maxSize = 32 << 20
	)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Timeout: timeout}).Do(request)
	if err != nil {
		return nil, errors.Unwrap(err) // the wrapper repeats the URL, with any secret in it
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, maxSize+1))
	if len(data) > maxSize {
		return nil, fmt.Errorf("it is larger than %d MiB", maxSize>>20)
	}
	return data, err
}
