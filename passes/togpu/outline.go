// Package togpu owns the passes that put loops on a GPU: they map loops to
// blocks and threads, launch them, and outline each launch as a kernel.
package togpu

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"mlirplay/core/asm"
	"mlirplay/core/diag"
	"mlirplay/core/dialect/gpu"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// Outline is gpu-kernel-outlining.
var Outline = passes.Def{Name: "gpu-kernel-outlining", Anchor: "builtin.module", Fragile: true, New: func() passes.Pass { return &outline{} }}

type outline struct {
	layoutText string
	layout     *ir.Attr
}

func (p *outline) Options(o *passes.Options) { o.String(&p.layoutText, "data-layout-str", "") }

func (p *outline) Check() error {
	if p.layoutText == "" {
		return nil
	}
	if p.layout, _ = asm.ParseAttr(p.layoutText); !p.layout.Is("dlti.dl_spec") {
		return diag.Errorf(0, "the option 'data-layout-str' of 'gpu-kernel-outlining' must be a #dlti.dl_spec")
	}
	return nil
}

// launches lists the gpu.launch ops within root, inner ones first.
func launches(root *ir.Op) (found []*ir.Op) {
	for op := range root.PostOrder() {
		if op.Is("gpu.launch") {
			found = append(found, op)
		}
	}
	return found
}

// captured lists the values from outside op that the ops within it use.
func captured(op *ir.Op) (values []*ir.Value) {
	seen := map[*ir.Value]bool{}
	for user := range op.PostOrder() {
		for _, v := range user.Operands() {
			if user != op && !seen[v] && !op.Contains(v.Block().Parent()) {
				seen[v], values = true, append(values, v)
			}
		}
	}
	return values
}

func (p *outline) Run(rw *rewrite.Rewriter, root *ir.Op) error {
	var symbols ir.Symbols
	suffix := 0
	for _, host := range slices.Collect(root.Children()) {
		if !host.Has(ir.Symbol) {
			continue
		}
		place := ir.After(host)
		for _, launch := range launches(host) {
			name, wanted := cmp.Or(launch.Attr("function").Text(), launch.Enclosing(ir.Symbol).SymbolName()+"_kernel"), launch.Attr("module").Text()
			rw.At(launch)
			module := symbols.In(root, wanted)
			if !module.Is("gpu.module") {
				rw.Point = place
				module = rw.Op("gpu.module", nil, nil, unusedName(&symbols, root, cmp.Or(wanted, name), &suffix))
				module.Region(0).Append(&ir.Block{})
				symbols.Add(module)
			}
			if p.layout != nil {
				rw.SetAttr(module, "dlti.dl_spec", p.layout)
			}
			rw.Point = ir.EndOf(module.Body())
			args := captured(launch)
			kernel := buildKernel(rw, launch, args, unusedName(&symbols, module, name, new(int)))
			symbols.Add(kernel)
			copyCallees(rw, &symbols, root, kernel)
			callKernel(rw, launch, ir.SymbolRef(module.SymbolName(), kernel.SymbolName()), args)
			root.SetAttr(gpu.ContainerModule, ir.Unit)
		}
	}
	return nil
}

func unusedName(symbols *ir.Symbols, table *ir.Op, stem string, suffix *int) ir.Named {
	name := stem
	for ; symbols.In(table, name) != nil; *suffix++ {
		name = stem + "_" + strconv.Itoa(*suffix)
	}
	return ir.With(ir.SymName, ir.String(name))
}

// rangeOps give a kernel what were the first arguments of a launch's body.
var rangeOps = [...]string{"gpu.block_id", "gpu.thread_id", "gpu.grid_dim", "gpu.block_dim", "gpu.cluster_id", "gpu.cluster_dim"}

func buildKernel(rw *rewrite.Rewriter, launch *ir.Op, args []*ir.Value, name ir.Named) *ir.Op {
	workgroup, private := gpu.Attributions(launch)
	kernel := rw.Op("gpu.func", nil, nil, name, ir.With(gpu.Kernel, ir.Unit),
		ir.With(iface.FunctionType, ir.OfType(ir.Function(ir.TypesOf(args), nil))), ir.With(gpu.WorkgroupCount, ir.Integer(ir.I64, int64(len(workgroup)))))
	for _, level := range [...]string{"block", "grid"} {
		kernel.SetAttr("known_"+level+"_size", knownSizes(gpu.Sizes(launch, level+"Size")))
	}
	var m ir.Mapping
	params, ids := slices.Concat(args, workgroup, private), launch.Body().Args()
	entry := rw.NewBlock(kernel.Region(0), nil, ir.TypesOf(params)...)
	m.MapAll(params, entry.Args())
	for i, id := range ids[:len(ids)-len(workgroup)-len(private)] {
		m.Map(id, gpu.IndexOp(&rw.Builder, rangeOps[i/3], i%3))
	}
	rw.CloneRegion(launch.Region(0), kernel.Region(0), nil, &m)
	rw.MergeBlocks(entry.Next(), entry)
	for block := range kernel.Region(0).Blocks() {
		if last := block.Last(); last.Is("gpu.terminator") {
			rw.ReplaceOp(last, rw.At(last).Do("gpu.return"))
		}
	}
	return kernel
}

func knownSizes(sizes []*ir.Value) *ir.Attr {
	var known []int64
	for _, size := range sizes {
		if n, ok := size.ConstantInt(); ok && n >= 0 && n <= math.MaxInt32 {
			known = append(known, n)
		}
	}
	if len(known) < 3 {
		return nil
	}
	return ir.DenseArray(ir.I32, known...)
}

// copyCallees puts all the host's symbols that a kernel needs beside it.
func copyCallees(rw *rewrite.Rewriter, symbols *ir.Symbols, host, kernel *ir.Op) {
	module := kernel.Parent()
	rw.Point = ir.EndOf(module.Body())
	for work := ir.List(kernel); len(work) > 0; {
		user := work[len(work)-1]
		work = work[:len(work)-1]
		for op := range user.PreOrder() {
			iface.EachSymbolRef(op, func(ref *ir.Attr) {
				if original := symbols.In(host, ref.Text()); original != nil && !original.Is("gpu.module") && symbols.In(module, ref.Text()) == nil {
					work = append(work, rw.Clone(original, nil))
					symbols.Add(work[len(work)-1])
				}
			})
		}
	}
}

func callKernel(rw *rewrite.Rewriter, launch *ir.Op, kernel *ir.Attr, args []*ir.Value) {
	groups := ir.Each(launch.Def.Operands, func(part ir.Part) []*ir.Value { return launch.Group(part.Name) })
	rw.ReplaceOp(launch, rw.At(launch).Grouped("gpu.launch_func", ir.TypesOf(launch.Results()), append(groups, args, nil), ir.With("kernel", kernel)))
}
