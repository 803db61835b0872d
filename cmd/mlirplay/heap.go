package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"time"
)

// Between two garbage collections the heap may grow by headroom, and by growth
// percent of what is live. Most runs end before the first.
const (
	headroom = 96 << 20
	growth   = 40
)

// ballast counts as live, which makes the headroom. It is never touched, so it takes no memory.
var ballast []byte

// paceCollector keeps to those figures, unless the user has set GOGC. The ballast
// sets off a collection, so a short run does without it.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const firstHeap = 4 << 20 // Go's, at 100 percent
	debug.SetGCPercent(100 * headroom / firstHeap)
	time.AfterFunc(15*time.Millisecond, func() {
		ballast = make([]byte, 100*headroom/growth)
		debug.SetGCPercent(growth)
		runtime.KeepAlive(ballast)
	})
}
