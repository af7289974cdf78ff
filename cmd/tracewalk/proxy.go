package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/ingest/source/proxy"
)

// defaultProxyPort follows the receiver's two.
const defaultProxyPort = 4319

// proxyFlags are --proxy and --proxy-port.
type proxyFlags struct {
	upstream string
	port     int
}

func (f *proxyFlags) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.upstream, "proxy", "", "stand in for the model server at `URL`, on loopback, and trace the calls that pass")
	flags.IntVar(&f.port, "proxy-port", defaultProxyPort, "with --proxy, the `PORT` to point the program at; 0 is any free one")
}

func (f *proxyFlags) check(cmd *cobra.Command) error {
	if f.upstream == "" && cmd.Flags().Changed("proxy-port") {
		return errors.New("--proxy-port needs --proxy")
	}
	return nil
}

// route gives a proxy the route that the flags ask for.
func (f *proxyFlags) route(p *proxy.Proxy) error {
	upstream, err := proxy.ParseUpstream(f.upstream)
	if err != nil {
		return fmt.Errorf("--proxy: %w", err)
	}
	_, err = p.Route(upstream, f.port)
	return err
}
