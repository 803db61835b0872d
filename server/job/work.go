package job

import (
	"encoding/json"
	"io"
	"os"
	"sync/atomic"
	"time"

	"mlirplay/core/asm"
	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/interp"
	"mlirplay/interp/all"
	"mlirplay/server/engines"
	"mlirplay/server/sandbox"
	"mlirplay/server/upstream"
	"mlirplay/triage"
	"mlirplay/triage/own"
)

// This file runs within the job.

func work(in io.Reader) (value any, err error) {
	defer diag.Catch(&err)
	var r Request
	if err := json.NewDecoder(in).Decode(&r); err != nil {
		return nil, err
	}
	switch engine := engines.Lookup(r.Engine); r.Kind {
	case DescribeEngine:
		return engine.Describe()
	case Run:
		return nil, r.Call.run(engine, r.Input.IR)
	case Compare:
		return compare(engine, r.Input, r.Stage)
	}
	tools, err := upstream.Open(sandbox.None, r.Tools)
	switch {
	case len(tools) == 0 || tools[0].Path != r.Tools[0]:
		return nil, err
	case r.Kind == DescribeTool:
		return tools[0].Version, nil
	}
	engine := own.Engine
	engine.Compiler = tools[0]
	r.Input.After = "" // which may be the log of an earlier job
	result := engine.Triage(r.Input, triage.Options{})
	if r.Kind == Reduce {
		return reduce(result)
	}
	return Verdict{result, upstream.Rows(tools, result.Cases()), result.Log()}, nil
}

// Verdict is the value of a Triage.
type Verdict struct {
	*triage.Result
	Upstream []upstream.Row `json:"upstream"`
	// Log has the IR of each stage.
	Log string `json:"log"`
}

// reduceTime is how long a Reduce goes on before it gives the best so far.
const reduceTime = time.Minute

func reduce(result *triage.Result) (*triage.Reduced, error) {
	if !result.Reducible {
		return nil, diag.Errorf(0, "there is nothing to reduce, since the verdict is %s", result.Verdict)
	}
	var best atomic.Pointer[triage.Reduced]
	done := make(chan struct{})
	go func() {
		defer close(done)
		result.Reduce(func(better triage.Reduced) { best.Store(&better) })
	}()
	select {
	case <-done:
	case <-time.After(reduceTime):
	}
	if best.Load() == nil {
		return nil, diag.New(diag.Limit, 0, "nothing smaller was found in %v", reduceTime)
	}
	return best.Load(), nil
}

// Call is the part of interp.Options that can be sent.
type Call struct {
	Entry, Result string
	// Args are literals, or empty for those to make up.
	Args       []string
	MakeUpArgs bool
	Seed       uint64
	Limits     interp.Limits
}

// run takes a text that has been verified.
func (c Call) run(engine *engines.Engine, text string) error {
	file, err := asm.Parse(diag.NewSource("", text), asm.ParseOptions{})
	if err != nil {
		return err
	}
	options := interp.Options{
		Entry: c.Entry, Result: c.Result, Args: make([]*ir.Attr, len(c.Args)), MakeUpArgs: c.MakeUpArgs, Seed: c.Seed,
		Limits: c.Limits, Output: os.Stdout, Log: os.Stderr,
	}
	for i, literal := range c.Args {
		if literal == "" {
			continue
		}
		if options.Args[i], err = all.ParseArgument(literal, nil); err != nil {
			return err
		}
	}
	_, err = engine.Run(file.Module, options)
	return err
}

// Timed is one side of a Comparison.
type Timed struct {
	*triage.Run
	// Milliseconds counts all that the engine did, compiling included.
	Milliseconds float64 `json:"milliseconds"`
}

// Comparison is the value of a Compare.
type Comparison struct {
	Interpreter Timed `json:"interpreter"`
	Engine      Timed `json:"engine"`
}

// stopwatch is a triage.Runner that records its time.
type stopwatch struct {
	run  func(*ir.Op, interp.Options) (interp.Result, error)
	into *Timed
}

func (s stopwatch) Run(module *ir.Op, options interp.Options) (result interp.Result, err error) {
	defer diag.Catch(&err)
	started := time.Now()
	result, err = s.run(module, options)
	s.into.Milliseconds = time.Since(started).Seconds() * 1000
	return result, err
}

func compare(engine *engines.Engine, input triage.Input, stage int) (c Comparison, err error) {
	reference := own.Engine
	reference.Runner = stopwatch{own.Engine.Runner.Run, &c.Interpreter}
	result := reference.Triage(input, triage.Options{SkipRun: true})
	c.Interpreter.Run, c.Engine.Run, err = result.RunBeside(stage, stopwatch{engine.Run, &c.Engine})
	return c, err
}
