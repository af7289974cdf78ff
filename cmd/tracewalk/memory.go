package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Go lets the heap double between collections. Ours is mostly spans, which have no
// pointers and cost little to collect, so a large one is held much closer to their size.
const (
	// smallHeap is where the first collection comes, which most runs never reach.
	smallHeap = 64 << 20
	// Past largeHeap it may grow only by minHeadroom, or by a share of what is live.
	largeHeap       = 164 << 20
	minHeadroom     = 16 << 20
	headroomPercent = 10
	// runtimeFloor is the heap that the runtime's percentage applies to at the least.
	runtimeFloor = 4 << 20
)

func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		setHeadroom(0)
	}
}

// setHeadroom sets how far a heap with this much live may grow, and has that done
// again after the next collection.
func setHeadroom(live uint64) {
	headroom := max(min(max(2*live, smallHeap), largeHeap), live+minHeadroom) - live
	debug.SetGCPercent(max(headroomPercent, int(100*headroom/max(live, runtimeFloor))))
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		setHeadroom(sample[0].Value.Uint64())
	}, struct{}{})
}
