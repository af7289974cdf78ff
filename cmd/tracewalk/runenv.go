package main

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/ingest/source/proxy"
)

// childEnvironment collects the variables that run sets for its program.
type childEnvironment struct {
	getenv  func(string) string
	dotEnv  []string // the names that the working folder's .env file sets
	warn    func(string)
	changes []string // as NAME=VALUE
}

var dotEnvName = regexp.MustCompile(`(?m)^[\x{feff} \t]*(?:export +)?(\w+)[ \t]*=[ \t]*["']?[^\s"'#]`)

// readDotEnv returns the names to which the file .env gives a value.
func readDotEnv() (names []string) {
	if info, err := os.Stat(".env"); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	text, _ := os.ReadFile(".env") // what cannot be read here cannot be read by the program
	for _, match := range dotEnvName.FindAllSubmatch(text, -1) {
		names = append(names, string(match[1]))
	}
	return names
}

func (e *childEnvironment) set(name, value string) { e.changes = append(e.changes, name+"="+value) }

// onlyInDotEnv reports whether the program may load a variable from .env. Loaders keep a
// value that is there already, so one of ours would take the place of the user's.
func (e *childEnvironment) onlyInDotEnv(name string) bool {
	return e.getenv(name) == "" && slices.Contains(e.dotEnv, name)
}

// pointAtProxy gives each SDK's variable a route of the proxy.
func (e *childEnvironment) pointAtProxy(p *proxy.Proxy) error {
	for _, variable := range proxy.Variables {
		if e.onlyInDotEnv(variable.Name) {
			e.warn(variable.Name + " is set in .env, so its calls are not recorded; export it before tracewalk run")
			continue
		}
		if e.getenv(variable.Name) == "" && e.onlyInDotEnv(variable.Overrides) {
			continue
		}
		upstream, err := variable.Upstream(e.getenv)
		if err != nil {
			e.warn(err.Error())
		}
		if upstream == nil {
			continue
		}
		local, err := p.Route(upstream, 0)
		if err != nil {
			return err
		}
		e.set(variable.Name, local.String())
	}
	e.bypassWebProxy()
	return nil
}

// bypassWebProxy keeps requests for our ports from a web proxy, which could not reach them.
// Our own proxy uses the web proxy in the program's stead.
func (e *childEnvironment) bypassWebProxy() {
	either := func(name string) string { return cmp.Or(e.getenv(name), e.getenv(strings.ToUpper(name))) }
	bypassed := either("no_proxy")
	if either("http_proxy")+either("https_proxy")+either("all_proxy") == "" || bypassed == "*" {
		return
	}
	bypassed = strings.TrimPrefix(bypassed+",127.0.0.1", ",")
	e.set("no_proxy", bypassed)
	e.set("NO_PROXY", bypassed)
}

// pointAtReceiver sets the OTLP endpoint, unless the user has.
func (e *childEnvironment) pointAtReceiver(grpcPort, httpPort int) {
	const prefix = "OTEL_EXPORTER_OTLP_"
	for _, name := range []string{prefix + "ENDPOINT", prefix + "TRACES_ENDPOINT"} {
		if e.getenv(name) != "" || e.onlyInDotEnv(name) {
			return
		}
	}
	port := httpPort
	switch cmp.Or(e.getenv(prefix+"TRACES_PROTOCOL"), e.getenv(prefix+"PROTOCOL")) {
	case "grpc":
		port = grpcPort
	case "":
		e.set(prefix+"PROTOCOL", "http/protobuf")
	}
	e.set(prefix+"ENDPOINT", fmt.Sprint("http://127.0.0.1:", port))
}
