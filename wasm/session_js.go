// Command wasm is the engine behind the page: a thin adapter over triage, which
// takes and gives JSON. web/src/engine/protocol.ts declares its calls.
package main

import (
	"encoding/json"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/triage"
	"mlirplay/triage/link"
	"mlirplay/triage/own"
)

// sweepAfter is how many bytes of IR are read between sweeps of the interned
// types and attributes. Every triage counts for at least leastCost.
const (
	sweepAfter = 4 << 20
	leastCost  = sweepAfter / 64
)

// session keeps the last result, whose stages the page may ask for.
type session struct {
	last    *triage.Result
	unswept int
}

// answer replies with a value, with a refusal of the user's input, or with a crash.
func (s *session) answer(call, args string, progress func(string)) string {
	value, err := s.dispatch(call, []byte(args), progress)
	reply := map[string]any{"value": value}
	if err != nil && diag.From(err).Kind == diag.Internal {
		reply = map[string]any{"crash": err.Error()}
	} else if err != nil {
		reply = map[string]any{"refusal": err.Error()}
	}
	text, _ := json.Marshal(reply) // every value has a JSON form
	return string(text)
}

func (s *session) dispatch(call string, text []byte, progress func(string)) (value any, err error) {
	defer diag.Catch(&err)
	args := struct {
		link.State
		SkipRun bool
		Link    string
	}{}
	if call == "open" {
		args.Program, args.Command = triage.Likeliest, triage.Likeliest
	}
	if err := json.Unmarshal(text, &args); err != nil {
		return nil, err
	}
	switch call {
	case "open":
		input, form, err := own.Engine.Open(args.Report, args.Program, args.Command)
		return struct {
			triage.Input
			Form triage.Form `json:"form"`
		}{input, form}, err
	case "triage":
		input := triage.Input{Report: args.Report, Program: args.Program, Command: args.Command, IR: args.IR, Pipeline: args.Pipeline}
		return s.triage(input, triage.Options{SkipRun: args.SkipRun, Progress: progress}), nil
	case "stage":
		return s.last.Print(*args.Stage), nil
	case "repaired":
		return triage.Input{IR: s.last.IR, Pipeline: s.last.Command}, nil
	case "encode":
		return link.Encode(args.State)
	case "decode":
		return link.Decode(args.Link)
	}
	return nil, diag.New(diag.Internal, 0, "the engine has no call '%s'", call)
}

func (s *session) triage(input triage.Input, options triage.Options) triage.Result {
	if s.last = nil; s.unswept > sweepAfter {
		ir.Sweep()
		s.unswept = 0
	}
	s.unswept += max(len(input.IR), leastCost)
	s.last = own.Engine.Triage(input, options)
	shown := *s.last
	shown.IR = "" // the page has it
	return shown
}
