package togpu

import (
	"mlirplay/core/affine"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// MapLoops is gpu-map-parallel-loops. It gives outer loops to blocks, and those
// directly in them to threads.
var MapLoops = passes.Def{Name: "gpu-map-parallel-loops", Anchor: "func.func", New: func() passes.Pass { return &mapLoops{} }}

// sequential is the processor that follows the three kinds each of block and thread.
const sequential = 6

type mapLoops struct{ policy string }

func (p *mapLoops) Options(o *passes.Options) {
	o.Enum(&p.policy, "mapping-policy", "outermost-first", "outermost-first innermost-first")
}

func (p *mapLoops) Run(rw *rewrite.Rewriter, root *ir.Op) error {
	for op := range root.PostOrder() {
		if op.Is("scf.parallel") && op.Inside("scf.parallel") == nil {
			p.assign(rw, op, 0)
		}
	}
	return nil
}

func (p *mapLoops) assign(rw *rewrite.Rewriter, loop *ir.Op, depth int) {
	if !loop.Is("scf.parallel") || loop.Attr("mapping") != nil {
		return
	}
	entries, same := make([]*ir.Attr, len(loop.Body().Args())), ir.AffineMap(affine.Identity(1))
	for i := range entries {
		dim, processor := i, sequential
		if p.policy == "innermost-first" {
			dim = min(len(entries), 3) - 1 - i
		}
		if i < 3 {
			processor = min(3*depth+dim, sequential)
		}
		entries[i] = ir.LookupAttr("gpu.loop_dim_map").Attr(ir.Integer(ir.I64, int64(processor)), same, same)
	}
	rw.SetAttr(loop, "mapping", ir.Array(entries...))
	for op := range loop.Children() {
		p.assign(rw, op, depth+1)
	}
}
