package main

import (
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/ingest/source/proxy"
	"github.com/tracewalk/tracewalk/ingest/source/receiver"
)

// listenFlags are --listen and --proxy, and the flags that go with them.
type listenFlags struct {
	receiver.Options
	proxy  proxyFlags
	record recordFlags
}

// server is a source that has ports open.
type server interface {
	pipeline.Source
	Close()
}

// addListenFlags lets a command that follows its inputs receive OTLP and proxy calls too.
// While its RunE runs, o.servers are more of its sources.
func (o *options) addListenFlags(cmd *cobra.Command) {
	f := new(listenFlags)
	flags := cmd.Flags()
	flags.StringVar(&f.Host, "listen", "", "receive OTLP over gRPC and HTTP, on loopback or, with --listen=HOST, on `HOST`")
	flags.Lookup("listen").NoOptDefVal = receiver.Loopback
	flags.IntVar(&f.GRPCPort, "grpc-port", receiver.DefaultGRPCPort, "with --listen, the `PORT` for gRPC; 0 is any free one")
	flags.IntVar(&f.HTTPPort, "http-port", receiver.DefaultHTTPPort, "with --listen, the `PORT` for HTTP; 0 is any free one")
	f.proxy.addFlags(cmd)
	f.record.addFlags(cmd)
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, inputs []string) (err error) {
		if err := f.check(cmd, inputs); err != nil {
			return err
		}
		if !f.serves() {
			return run(cmd, inputs)
		}
		f.Recorder, err = f.record.open(inputs, o.keep)
		if err != nil {
			return err
		}
		defer f.record.close(cmd)
		if f.record.path != recordOff {
			o.recordPath = f.record.path
		}
		defer o.closeServers()
		if err := o.openServers(f); err != nil {
			return err
		}
		return run(cmd, inputs)
	}
}

func (f *listenFlags) serves() bool { return f.Host != "" || f.proxy.upstream != "" }

func (o *options) openServers(f *listenFlags) error {
	if f.Host != "" {
		r, err := receiver.Listen(f.Options)
		if err != nil {
			return err
		}
		grpc, http := r.Ports()
		o.servers = append(o.servers, r)
		o.ports = append(o.ports, grpc, http)
	}
	if f.proxy.upstream != "" {
		p := proxy.New(proxy.Options{Recorder: f.Recorder})
		if err := f.proxy.route(p); err != nil {
			return err
		}
		o.servers = append(o.servers, p)
		o.ports = append(o.ports, p.Ports()...)
	}
	return nil
}

func (o *options) closeServers() {
	for _, s := range o.servers {
		s.Close()
	}
}

// check refuses flags that do not go together, and takes the brackets off an IPv6 host.
func (f *listenFlags) check(cmd *cobra.Command, inputs []string) error {
	for _, flag := range []string{"grpc-port", "http-port"} {
		if f.Host == "" && cmd.Flags().Changed(flag) {
			return fmt.Errorf("--%s needs --listen", flag)
		}
	}
	for _, flag := range []string{"record", "record-content"} {
		if !f.serves() && cmd.Flags().Changed(flag) {
			return fmt.Errorf("--%s needs --listen or --proxy", flag)
		}
	}
	if _, _, err := net.SplitHostPort(f.Host); err == nil {
		return errors.New("--listen takes a host alone; the ports go in --grpc-port and --http-port")
	}
	f.Host = strings.Trim(f.Host, "[]")
	for _, input := range inputs {
		// In "--listen 0.0.0.0", the host arrives as an input.
		isHost := net.ParseIP(input) != nil || input == receiver.Loopback
		if isHost && f.Host == receiver.Loopback {
			return fmt.Errorf("write --listen=%s, with the equals sign", input)
		}
	}
	return f.proxy.check(cmd)
}
