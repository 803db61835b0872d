package main

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"mlirplay/core/asm"
	"mlirplay/core/ir"
	"mlirplay/passes"
)

// dumper prints the IR around passes.
type dumper struct {
	before, after                                 []string
	beforeAll, afterAll, onlyChanged, wholeModule bool
}

func (d *dumper) attach(o *opt) {
	if !d.beforeAll && !d.afterAll && len(d.before)+len(d.after) == 0 {
		return
	}
	var previous []byte
	o.run.Before = func(pass *passes.Instance, op *ir.Op) {
		if d.onlyChanged {
			previous = asm.Print(op, o.print)
		}
		if d.beforeAll || slices.Contains(d.before, pass.Name) {
			d.print(o, "Before", pass.Name, op)
		}
	}
	o.run.After = func(pass *passes.Instance, op *ir.Op) {
		wanted := d.afterAll || slices.Contains(d.after, pass.Name)
		if wanted && (!d.onlyChanged || !bytes.Equal(previous, asm.Print(op, o.print))) {
			d.print(o, "After", pass.Name, op)
		}
	}
}

// print gives the heading mlir-opt's form, since tools split dumps by it.
func (d *dumper) print(o *opt, when, pass string, op *ir.Op) {
	var title, scope string
	for word := range strings.SplitSeq(pass, "-") {
		title += strings.ToUpper(word[:1]) + word[1:]
	}
	if d.wholeModule {
		if scope = " ('" + op.Name() + "' operation"; op.SymbolName() != "" {
			scope += ": @" + op.SymbolName()
		}
		for scope += ")"; op.Parent() != nil; {
			op = op.Parent()
		}
	}
	fmt.Fprintf(o.stderr, "// -----// IR Dump %s %s (%s)%s //----- //\n", when, title, pass, scope)
	if write(o.stderr, op, o.print) == nil {
		fmt.Fprintln(o.stderr)
	}
}
