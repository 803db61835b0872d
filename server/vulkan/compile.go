package vulkan

import (
	"slices"
	"strings"

	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/gpu"
	"mlirplay/core/dialect/scf"
	"mlirplay/core/dialect/vector"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/export/spirv"
	"mlirplay/server/offload"
)

const (
	entryName = "main"
	simplify  = "gpu.module(inline, symbol-dce), convert-linalg-to-loops, scf-parallel-for-to-nested-fors, canonicalize, fold-memref-alias-ops," +
		"affine-expand-index-ops, lower-affine, arith-expand, canonicalize"
	// A device's subgroups need not have the interpreter's 32 lanes.
	subgroupOps = "gpu.shuffle gpu.rotate gpu.subgroup_reduce gpu.subgroup_broadcast gpu.lane_id gpu.subgroup_id gpu.subgroup_size gpu.num_subgroups"
)

// compile returns the SPIR-V binary of a variant.
func (d *device) compile(v variant) []uint32 {
	root, kernel := offload.Isolate(v.kernel)
	v.specialise(kernel)
	offload.Check(offload.Lower(root, simplify))
	for _, op := range slices.Collect(kernel.PostOrder()) {
		d.checkOp(op)
		if op.Is("gpu.all_reduce") {
			expandReduction(kernel, op, v.block)
		}
	}
	if d.cutsLoops() {
		addProbe(kernel, len(v.passed))
	}
	offload.Check(offload.Lower(root, "spirv-attach-target{ver=v1.3 caps="+strings.Join(d.capabilities, ",")+
		" exts=SPV_KHR_storage_buffer_storage_class,SPV_KHR_8bit_storage,SPV_KHR_16bit_storage},"+
		"convert-gpu-to-spirv{use-64bit-index}, spirv.module(spirv-lower-abi-attrs, spirv-update-vce)"))
	module := root.Body().First()
	for op := range module.Children() {
		if v.aliased && op.Attr("binding") != nil {
			op.SetAttr("aliased", ir.Unit)
		}
	}
	return offload.Must(spirv.Serialize(module))
}

// specialise changes a copy of v's kernel to take only the arguments in v.passed.
func (v variant) specialise(kernel *ir.Op) {
	b := &ir.Builder{Point: ir.StartOf(kernel.Body()), Loc: kernel.Loc}
	old := slices.Clone(kernel.Body().Args()[:len(v.types)])
	var inputs []*ir.Type
	for i, arg := range old {
		if v.constants[i] != nil {
			arg.ReplaceUses(constant(b, v.constants[i], arg.Type()))
		} else if t := v.types[i]; t != nil {
			passed := kernel.Body().InsertArg(len(inputs), t, arg.Loc())
			if inputs = append(inputs, t); t != arg.Type() {
				passed = b.Value("memref.cast", arg.Type(), passed)
			}
			arg.ReplaceUses(passed)
		}
	}
	kernel.Body().EraseArgs(func(arg *ir.Value) bool { return slices.Contains(old, arg) })
	kernel.SetAttr(iface.FunctionType, ir.OfType(ir.Function(inputs, nil)))
	kernel.SetAttr(ir.SymName, ir.String(entryName))
	kernel.SetAttr("known_block_size", ir.DenseArray(ir.I32, v.block...))
	for _, name := range []string{iface.ArgAttrs, "spirv.entry_point_abi", "known_grid_size", "sym_visibility"} {
		kernel.SetAttr(name, nil)
	}
}

func constant(b *ir.Builder, value *ir.Attr, t *ir.Type) *ir.Value {
	if t.IsVector() {
		value = ir.DenseRaw(t, value.Raw())
	}
	return arith.Constant(b, value)
}

// checkOp refuses what the passes would convert to something with another meaning, as they do a type that the device lacks.
func (d *device) checkOp(op *ir.Op) {
	if slices.Contains(strings.Fields(subgroupOps), op.Name()) {
		panic(unsupported(op, "'%s', since the size of a subgroup depends on the device", op.Name()))
	}
	for _, v := range slices.Concat(op.Operands(), op.Results()) {
		if t := v.Type().Elem().Elem(); t.Width() > 0 && !slices.Contains(d.types, strings.TrimLeft(t.String(), "su")) {
			panic(unsupported(op, "%v on %s", t, d.name()))
		}
	}
}

// expandReduction has each thread combine the whole block's values, since Vulkan reduces only within a subgroup.
func expandReduction(kernel, op *ir.Op, block []int64) {
	if op.Attr("uniform") == nil && op.Parent() != kernel || op.Body() != nil && op.Body().Next() != nil {
		panic(unsupported(op, "a 'gpu.all_reduce' that has branches, or that some threads may skip"))
	}
	b, t := &ir.Builder{Point: ir.Before(op), Loc: op.Loc}, op.Type()
	memory := b.Grouped("memref.alloc", ir.List(ir.MemRef(ir.List(ir.Product(block)), t, nil, gpu.AddressSpace("workgroup"))), make([][]*ir.Value, 2)).Result()
	place := arith.Index(b, 0)
	for dim, size := range slices.Backward(block) {
		place = arith.Binary(b, "arith.addi", arith.Binary(b, "arith.muli", place, arith.Index(b, size)), gpu.IndexOp(b, "gpu.thread_id", dim))
	}
	b.Do("memref.store", op.Operand(0), memory, place)
	b.Do("gpu.barrier")
	one, first := arith.Index(b, 1), b.Value("memref.load", t, memory, arith.Index(b, 0))
	loop := scf.For(b, one, arith.Index(b, ir.Product(block)), one, ir.List(first), func(i *ir.Value, sum []*ir.Value) []*ir.Value {
		next := b.Value("memref.load", t, memory, i)
		if op.Body() == nil {
			return ir.List(vector.Combine(b, op.Enum("op"), sum[0], next, nil))
		}
		var m ir.Mapping
		m.MapAll(op.Body().Args(), ir.List(sum[0], next))
		for inner := op.Body().First(); inner.Next() != nil; inner = inner.Next() {
			b.Clone(inner, &m)
		}
		return m.Values(op.Body().Last().Operands())
	})
	b.Do("gpu.barrier")
	op.Result().ReplaceUses(loop.Result())
	op.Erase()
}
