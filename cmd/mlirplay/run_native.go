package main

import (
	"cmp"
	"context"
	"flag"
	"strings"
	"time"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/server/engines"
	"mlirplay/server/job"
	"mlirplay/server/sandbox"
	"mlirplay/triage"
)

// nativeFlags are those of run that only a native engine heeds.
type nativeFlags struct {
	noSandbox bool
	maxTime   time.Duration
}

func (f *nativeFlags) declare(flags *flag.FlagSet) {
	flags.BoolVar(&f.noSandbox, "no-sandbox", false, "")
	flags.DurationVar(&f.maxTime, "max-time", 0, "")
}

func engineNames() string {
	native := ir.Each(engines.All, func(engine *engines.Engine) string { return engine.Name })
	return "'interp', 'jit', '" + strings.Join(native, "', '") + "'"
}

// toolMemory is what a job may hold beside the program's own data: a compiler or a driver, and us.
const toolMemory = 3 << 30

func (line *runLine) executeNatively(src *diag.Source) error {
	box, err := openSandbox(line.native.noSandbox)
	if err != nil {
		return err
	}
	call := job.Call{Entry: line.Entry, Result: line.Result, Args: make([]string, len(line.Args)), MakeUpArgs: line.MakeUpArgs, Seed: line.Seed, Limits: line.Limits}
	for i, arg := range line.Args {
		if arg != nil {
			call.Args[i] = arg.String()
		}
	}
	limits := sandbox.Limits{Time: line.native.maxTime}
	if line.Limits.Memory > 0 {
		limits.Memory = max(line.Limits.Memory, line.Limits.Memory+toolMemory)
	}
	if line.Limits.Output > 1<<20 { // the engine holds it to a smaller one, and its reply needs room
		limits.Output = line.Limits.Output
	}
	reply, err := job.Do(context.Background(), box, job.Request{Kind: job.Run, Engine: line.engine, Input: triage.Input{IR: src.Text}, Call: call}, limits)
	_, unprinted := line.Output.Write(reply.Output)
	_, unlogged := line.Log.Write(reply.Log)
	return cmp.Or(err, unprinted, unlogged)
}
