package main

import "github.com/tracewalk/tracewalk/ingest/pipeline"

// serving has the servers of --listen, --proxy and run, and their ports.
var serving struct {
	servers []server
	ports   []int
}

// server is a source that has ports open.
type server interface {
	pipeline.Source
	Close()
}
