package triage

import (
	"fmt"
	"strings"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/interp"
)

// mostInspected is how many steps a run may have taken for Inspect to repeat it.
const mostInspected = 200_000_000

// Inspect returns what the value that is named at a place last held, or nil if none is named there.
// Runs are repeatable, so nothing is kept from the first: the program runs again, with one value observed.
func (r *Result) Inspect(at Place) *Held {
	v, name := r.valueAt(at)
	if v == nil {
		return nil
	}
	stage, call := r.Stages[max(0, at.Stage)], r.call
	held := &Held{Type: v.Type().String()}
	if owner := enclosingFunction(v); call.Entry == "" && owner != nil {
		call = trialOf(owner)
		if first := function(r.Stages[0].module, call.Entry); first != nil {
			call = trialOf(first)
		}
	}
	switch run := stage.Run; {
	case call.Entry == "" || r.Entry != "" && (run == nil || run.outcome == nil):
		held.notef("the program was not run")
	case run != nil && run.outcome.steps > mostInspected:
		held.notef("the run is too long to repeat for one value")
	default:
		held = r.observe(stage.module, call, v)
		if call.MakeUpArgs {
			held.notef("on made-up arguments")
		}
	}
	held.Name = name
	return held
}

func enclosingFunction(v *ir.Value) *ir.Op {
	op := v.Block().Parent()
	for op != nil && !isFunction(op) {
		op = op.Parent()
	}
	return op
}

// observe takes two runs for a value that changes: one to find its last sighting, and one to look at that.
func (r *Result) observe(module *ir.Op, call interp.Options, v *ir.Value) *Held {
	const mostEarlier = 8
	var held *Held
	var earlier []string
	wanted, sightings, definitions := 1, 0, 0
	call.Observe = func(candidate *ir.Value) interp.Observer {
		if candidate != v {
			return nil
		}
		return func(d interp.Datum, defined bool) {
			a := d.Array()
			if defined {
				if definitions++; a == nil && len(earlier) < mostEarlier {
					earlier = append(earlier, spell(d))
				}
			} else if a == nil || !a.IsReadable() {
				return
			}
			if sightings++; sightings == wanted {
				held = heldIn(d)
			}
		}
	}
	_, err := r.engine.Runner.Run(module, call)
	if sightings > 1 {
		wanted, sightings, definitions, earlier = sightings, 0, 0, nil
		_, err = r.engine.Runner.Run(module, call)
	}
	switch {
	case held == nil:
		held = &Held{Type: v.Type().String(), Notes: []string{whyUnseen(v, err)}}
	case definitions > mostEarlier && len(earlier) > 0:
		held.notef("the last of %d: %s, …", definitions, strings.Join(earlier, ", "))
	case definitions > 1 && len(earlier) > 0:
		held.notef("the last of %d: %s", definitions, strings.Join(earlier, ", "))
	case definitions > 1:
		held.notef("the last of %d", definitions)
	}
	if v.Type().IsMemRef() && sightings > 1 {
		held.notef("at its last use")
	}
	return held
}

func whyUnseen(v *ir.Value, err error) string {
	switch {
	case err != nil && diag.From(err).Kind != diag.Undefined:
		return fmt.Sprint("the run stopped without it: ", strings.Split(err.Error(), ";")[0])
	case err != nil:
		return "the run stopped without it, at undefined behaviour"
	case ir.DialectOf(v.Block().Parent().Name()) == "linalg":
		return "the op around it was not run element by element"
	}
	return "the run did not reach it"
}
