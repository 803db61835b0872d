package triage

import (
	"slices"
	"strings"

	"mlirplay/core/diag"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/interp"
	"mlirplay/interp/all"
	"mlirplay/interp/npy"
)

// Function is one that can be run, with the types of its parameters.
type Function struct {
	Name   string   `json:"name"`
	Params []string `json:"params"`
}

// mostListed bounds Result.Functions.
const mostListed = 1000

// functions returns those that module or one within it defines.
func functions(module *ir.Op) (found []*ir.Op) {
	var nested []*ir.Op
	for op := range module.Children() {
		if op.Is("builtin.module") {
			nested = append(nested, functions(op)...)
		} else if isFunction(op) {
			found = append(found, op)
		}
	}
	return append(found, nested...)
}

// function returns the one of this name, or nil.
func function(module *ir.Op, name string) *ir.Op {
	for _, op := range functions(module) {
		if op.SymbolName() == name {
			return op
		}
	}
	return nil
}

func isFunction(op *ir.Op) bool {
	return (op.Is("func.func") || op.Is("llvm.func")) && op.Body() != nil
}

func (j *job) listFunctions(module *ir.Op) {
	found := functions(module)
	for _, op := range found[:min(len(found), mostListed)] {
		params := ir.Each(op.Body().Args(), func(v *ir.Value) string { return v.Type().String() })
		j.Functions = append(j.Functions, Function{op.SymbolName(), append([]string{}, params...)})
	}
}

// callOf keeps the type that a function has in the input, so that every stage takes and gives the same.
func callOf(op *ir.Op, limits interp.Limits) interp.Options {
	call := interp.Options{Entry: op.SymbolName(), Result: "void", Limits: limits}
	if op.Is("func.func") {
		call.Signature = op.Attr(iface.FunctionType).Type()
	}
	return call
}

// trialOf returns a call on made-up values. It is kept short, since nobody asked for it.
func trialOf(op *ir.Op) interp.Options {
	call := callOf(op, interp.Limits{Steps: 2_000_000, Memory: 16 << 20})
	call.Seed, call.MakeUpArgs = 1, true
	return call
}

// findEntry returns the function to run, or nil.
func (j *job) findEntry(module *ir.Op) *ir.Op {
	if name := j.input.Function; name != "" {
		if op := function(module, name); op != nil {
			return op
		}
		names := ir.Each(j.Functions, func(f Function) string { return f.Name })
		j.notef("the program does not define @%s, the function that was chosen%s", name, diag.DidYouMean(name, slices.Values(names)))
	}
	names := []string{"main", "entry"}
	if j.Entry != "" {
		names = []string{j.Entry}
	}
	for _, name := range names {
		if op := function(module, name); op != nil && len(op.Body().Args()) == 0 {
			return op
		}
	}
	if j.Entry != "" {
		j.notef("the runner is to call @%s, but the program defines no such function without arguments", j.Entry)
	}
	return nil
}

// prepareCall reports whether the arguments are valid. Any beyond the last parameter are left
// alone, since they remain when one is edited away.
func (j *job) prepareCall(entry *ir.Op) bool {
	j.call = callOf(entry, interp.Limits{Steps: j.steps, Memory: j.engine.Memory})
	j.call.Seed = uint64(j.input.Seed)
	for i, param := range entry.Body().Args() {
		var attr *ir.Attr
		var err error
		if i >= len(j.input.Args) || strings.TrimSpace(j.input.Args[i].Literal) == "" {
			j.call.MakeUpArgs = true
		} else if attr, err = all.ParseArgument(j.input.Args[i].Literal, param.Type()); err == nil {
			if attr, err = interp.FitArgument(attr, param.Type()); err != nil {
				err = diag.Errorf(0, "argument %d %v", i+1, err)
			}
		}
		if err != nil {
			j.add(Finding{Kind: InvalidInput, Remark: Remark{Message: err.Error()}, Argument: i + 1})
			return false
		}
		j.call.Args = append(j.call.Args, attr)
	}
	return true
}

// ReadArray returns the argument in a .npy file.
func ReadArray(name string, data []byte) (Argument, error) {
	attr, err := npy.Read(string(data))
	if err != nil {
		return Argument{}, diag.New(diag.From(err).Kind, 0, "%s: %v", name, err)
	}
	return Argument{Literal: attr.String(), File: name}, nil
}
