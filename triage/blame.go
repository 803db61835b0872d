package triage

import (
	"fmt"
	"slices"
	"strings"

	"mlirplay/core/ir"
	"mlirplay/interp"
)

// This file finds where a wrong result starts, by running both stages again with every value observed.

const (
	// mostTraced is how many steps a run may have taken for it to be traced.
	mostTraced = 20_000_000
	// mostElements bounds the elements that one trace spells out.
	mostElements = 1 << 20
)

// locateFault adds to the first wrong result the place in its stage where things go wrong.
func (j *job) locateFault() {
	if len(j.Findings) == 0 || j.Findings[0].Kind != WrongResult || j.Findings[0].after == nil {
		return
	}
	found := &j.Findings[0]
	j.Progress("Looking for the first value that differs")
	text, ranges := j.ranges(found.Stage)
	culprit, difference := j.firstDifference(found.before, found.after)
	for _, each := range ranges.Ops {
		op := each.Op
		stops := culprit == nil && found.cause != nil && op.Loc.Pos == found.cause.Pos && strings.Contains(found.Message, "'"+op.Name()+"'")
		if stops || culprit != nil && op == culprit.Op() {
			found.StageLine = strings.Count(text[:each.Start], "\n") + 1
			break
		}
	}
	for _, each := range ranges.Values {
		if each.Value == culprit {
			name, _ := nameAt(text[each.Start:])
			found.Difference = fmt.Sprintf("the first value that differs is %s of '%s', on line %d after the pass: %s", name, culprit.Op().Name(), found.StageLine, difference)
			if found.Line+found.AfterLine == 0 {
				found.Remark = j.remark(culprit.Op().Loc.Pos, found.Message)
			}
			break
		}
	}
}

// trace is all that one value held.
type trace struct {
	held [][]string
	seen map[string]bool
}

// firstDifference returns the first value to hold something that its forerunner never did, or nil.
// Passes move, copy and drop computations, so neither the order nor the number of times need agree.
func (j *job) firstDifference(before, after *outcome) (culprit *ir.Value, difference string) {
	if max(before.steps, after.steps) > mostTraced {
		return nil, ""
	}
	forerunners := j.forerunners(before.stage, after.stage)
	traces := map[*ir.Value]*trace{}
	complete := j.trace(before, func(v *ir.Value, _ []int64, elements []string) {
		if traces[v] == nil {
			traces[v] = &trace{seen: map[string]bool{}}
		}
		traces[v].held, traces[v].seen[strings.Join(elements, " ")] = append(traces[v].held, elements), true
	})
	if !complete {
		return nil, ""
	}
	allowed, times := tolerance(j.Stages[0].module), map[*ir.Value]int{}
	j.trace(after, func(v *ir.Value, shape []int64, is []string) {
		t := traces[forerunners[v]]
		if times[v]++; culprit != nil || t == nil || t.seen[strings.Join(is, " ")] {
			return
		}
		if difference = describeChange(t.held[min(times[v], len(t.held))-1], is, shape, allowed); difference != "" {
			culprit = v
		}
	})
	return culprit, difference
}

func describeChange(was, is []string, shape []int64, allowed float64) string {
	if len(was) != len(is) {
		return fmt.Sprintf("it has %d elements, where it had %d", len(is), len(was))
	}
	for i := range was {
		if was[i] == is[i] || was[i] == "poison" || was[i] == "uninit" || relativeDifference(was[i], is[i], 1) <= allowed {
			continue
		}
		subject := "it"
		if len(shape) > 0 {
			subject = "element " + interp.List(interp.Unravel(int64(i), shape))
		}
		return fmt.Sprintf("%s is %s, where it was %s", subject, is[i], was[i])
	}
	return ""
}

// trace repeats a run, and reports whether visit was told of every number and tensor that an op gave.
func (j *job) trace(o *outcome, visit func(v *ir.Value, shape []int64, elements []string)) bool {
	call, left := o.call, int64(mostElements)
	call.Observe = func(v *ir.Value) interp.Observer {
		if t := v.Type(); v.IsArg() || t.IsMemRef() || t.Elem().Width() == 0 {
			return nil
		}
		return func(d interp.Datum, _ bool) {
			switch a := d.Array(); {
			case left < 0:
			case a == nil:
				left--
				visit(v, nil, []string{spell(d)})
			case a.Len() <= mostElements/16:
				left -= a.Len() + 1
				elements := make([]string, a.Len())
				for i := range elements {
					elements[i] = spell(element(a, int64(i)))
				}
				visit(v, a.Shape, elements)
			}
		}
	}
	_, _ = j.engine.Runner.Run(j.Stages[o.stage].module, call) // how it ends is known
	return left >= 0
}

// forerunners maps the results in one stage to those that they stand for in an earlier one.
func (j *job) forerunners(from, to int) map[*ir.Value]*ir.Value {
	before, after := j.Stages[from].module, j.Stages[to]
	successors := bySimilarity(before, after.module)
	if after.Branch != Reported && j.Stages[after.From].module == before {
		successors = byOrigin(before, after.module)
	}
	values := map[*ir.Value]*ir.Value{}
	for old, op := range successors {
		for i, v := range op.Results() {
			values[v] = old.Results()[i]
		}
	}
	return values
}

// byOrigin takes the last of the ops that an op became for the one that gives its results.
func byOrigin(before, after *ir.Op) map[*ir.Op]*ir.Op {
	olds, successors := slices.Collect(before.PreOrder()), map[*ir.Op]*ir.Op{}
	for op := range after.PostOrder() {
		if origin := int(op.Loc.Origin); origin > 0 && origin <= len(olds) && ir.SameTypes(olds[origin-1].Results(), op.Results()) {
			successors[olds[origin-1]] = op
		}
	}
	return successors
}

// bySimilarity pairs the ops of one name and type in a function, in order, where both stages have
// as many; and then the rest by type alone. Constants are left out, since passes reorder them.
func bySimilarity(before, after *ir.Op) map[*ir.Op]*ir.Op {
	successors, paired := map[*ir.Op]*ir.Op{}, map[*ir.Op]bool{}
	for _, nameOf := range []func(*ir.Op) string{(*ir.Op).Name, func(*ir.Op) string { return "" }} {
		byKind := func(module *ir.Op) map[string][]*ir.Op {
			kinds := map[string][]*ir.Op{}
			for _, function := range functions(module) {
				for op := range function.PreOrder() {
					if !paired[op] && !op.Has(ir.ConstantLike) && len(op.Results()) > 0 {
						kind := fmt.Sprint(function.SymbolName(), " ", nameOf(op), ir.TypesOf(op.Results()))
						kinds[kind] = append(kinds[kind], op)
					}
				}
			}
			return kinds
		}
		news := byKind(after)
		for kind, olds := range byKind(before) {
			for i := 0; i < len(olds) && len(olds) == len(news[kind]); i++ {
				successors[olds[i]], paired[olds[i]], paired[news[kind][i]] = news[kind][i], true, true
			}
		}
	}
	return successors
}
