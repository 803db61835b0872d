package asm

import (
	"slices"

	"mlirplay/core/ir"
)

// mostRuns is enough to keep the processors evenly busy.
const mostRuns = 64

// run is some neighbours in a module, which a printer of their own writes.
type run struct {
	ops []*ir.Op
	out []byte
	// inTurn is set if the run has something that is numbered or listed across the
	// whole text, so that the module's own printer has to go through it.
	inTurn bool
}

// split divides a module into runs, if each of its ops names its values apart
// from the others.
func (p *Printer) split(module *ir.Op) {
	const fewest = 8 // ops in a run
	if o := &p.options; o.Generic || o.DebugInfo || o.Ranges != nil || module.Parent() != nil || !module.Is(moduleName) {
		return
	}
	if parts := module.Parts(); len(parts) > fewest {
		for ops := range slices.Chunk(parts, max(fewest, len(parts)/mostRuns)) {
			p.runs = append(p.runs, &run{ops: ops})
		}
	}
}

// writeRuns writes the module's ops, or makes the dry run over them.
func (p *Printer) writeRuns() {
	runs := p.runs
	p.runs = nil
	p.indent++
	if err := ir.Parallel(runs, p.tryApart); err != nil {
		panic(err)
	}
	size := bytesPerOp
	for _, r := range runs {
		size += len(r.out)
	}
	p.out = slices.Grow(p.out, size)
	for _, r := range runs {
		if r.inTurn {
			for _, op := range r.ops {
				p.part(op)
			}
		}
		p.out, r.out = append(p.out, r.out...), nil
	}
	p.indent--
	p.runs = runs
}

func (p *Printer) tryApart(r *run) error {
	own := &Printer{
		options: p.options, indent: p.indent, defaultDialect: p.defaultDialect,
		attrAliases: p.attrAliases, typeAliases: p.typeAliases, spellings: map[*ir.Type]string{},
	}
	if p.finder != nil {
		own.finder = newAliasFinder()
	}
	for i, op := range r.ops {
		if own.part(op); i == 0 && own.finder == nil && len(own.out) < stretchBytes {
			own.out = slices.Grow(own.out, len(own.out)*len(r.ops)) // the rest may well be like it
		}
		r.inTurn = len(own.distincts)+len(own.resources) > 0 || own.finder != nil && len(own.finder.named) > 0
		if r.inTurn {
			return nil
		}
	}
	if p.finder == nil {
		r.out = own.out
	}
	return nil
}

func (p *Printer) part(op *ir.Op) {
	if p.finder == nil {
		p.names.assign(op, false)
		p.out = slices.Grow(p.out, p.likelyBytes())
		p.Newline()
	}
	p.op(op)
}
