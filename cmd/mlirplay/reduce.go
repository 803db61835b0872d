package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync/atomic"
	"time"

	"mlirplay/core/diag"
	"mlirplay/triage"
)

var reduceCommand = command{
	name:    "reduce",
	summary: "print the smallest report with the same verdict",
	run:     runReduce,
	help: `Usage: mlirplay reduce [flags] [FILE]

Reads a report as triage does, and shrinks its passes, functions, ops, regions,
shapes and constants while the same failure remains. Prints IR with its command
in a RUN line. On Ctrl+C or after --timeout, it prints the best so far.

  --timeout TIME    such as 30s or 5m
` + reportFlags + `
Examples:
  mlirplay reduce report.txt > small.mlir
  mlirplay reduce --export markdown --timeout 1m report.txt
`,
}

func runReduce(c *console, args []string) int {
	flags := flag.NewFlagSet("reduce", flag.ContinueOnError)
	timeout := flags.Duration("timeout", 0, "")
	line, err := c.readReport(flags, args)
	if err != nil {
		return c.report(err, nil)
	}
	result := line.engine.Triage(line.input, triage.Options{})
	best := triage.Reduced{Input: line.input, Size: "the input as it was"}
	if result.Reducible {
		best, err = reduceWithin(c, result, best, *timeout)
	} else {
		fmt.Fprintf(c.stderr, "nothing to reduce, since the verdict is %s: %s\n", result.Verdict, diag.Printable(result.Summary))
	}
	if err == nil && line.format != "" {
		err = line.export(c, best.Input, line.engine.Triage(best.Input, triage.Options{}))
	} else if err == nil {
		_, err = io.WriteString(c.stdout, best.Input.AsFile())
	}
	return c.report(err, nil)
}

// reduceWithin tells of its progress each second, and leaves the work behind when it is stopped.
func reduceWithin(c *console, result *triage.Result, start triage.Reduced, timeout time.Duration) (triage.Reduced, error) {
	stopped, release := signal.NotifyContext(context.Background(), os.Interrupt)
	defer release()
	if timeout > 0 {
		stopped, release = context.WithTimeout(stopped, timeout)
		defer release()
	}
	var best atomic.Pointer[triage.Reduced]
	best.Store(&start)
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() { done <- err }()
		defer diag.Catch(&err)
		result.Reduce(func(better triage.Reduced) { best.Store(&better) })
	}()
	tell := func(state string) triage.Reduced {
		now := best.Load()
		fmt.Fprintf(c.stderr, "%s: %s\n", state, now.Size)
		return *now
	}
	for seconds := time.Tick(time.Second); ; {
		select {
		case <-seconds:
			tell("so far")
		case <-stopped.Done():
			return tell("stopped"), nil
		case err := <-done:
			return tell(string(result.Verdict)), err
		}
	}
}
