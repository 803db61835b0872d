package gpu

import (
	"mlirplay/core/dialect/gpu"
	"mlirplay/core/ir"
	"mlirplay/interp"
)

// sharedSpace is the number of the workgroup's address space, for NVVM and in memref types.
const sharedSpace = 3

// sharedMemory returns the memory that the running block has under a key.
func (l *launch) sharedMemory(key any, t *ir.Type, made *ir.Op) *interp.Array {
	a := l.shared[key]
	if a == nil {
		a = l.allocate(interp.Workgroup, t, made)
		l.shared[key], l.order = a, append(l.order, a.Buf)
	}
	return a
}

func (l *launch) allocate(storage interp.Storage, t *ir.Type, made *ir.Op) *interp.Array {
	if !t.IsStatic() {
		panic(interp.Unsupported("a kernel's own memory of type %v", t))
	}
	return l.host.AllocateAs(storage, t, t.Shape(), made)
}

func bytes(size int64) *ir.Type { return ir.MemRef([]int64{size}, ir.I8, nil, nil) }

func (l *launch) dynamicMemory() *interp.Array {
	return l.sharedMemory(nil, bytes(l.Dynamic), l.host.Site.Op)
}

func (l *launch) endSharedMemory() {
	for _, b := range l.order {
		l.forget(b)
		l.host.End(b)
	}
	clear(l.shared)
	l.order = nil
}

// attributions returns the memory that a kernel declares, for a thread that starts.
func (l *launch) attributions(kernel *ir.Op) (values []interp.Value) {
	workgroup, private := gpu.Attributions(kernel)
	for _, v := range workgroup {
		values = append(values, l.sharedMemory(v, v.Type(), kernel).Value())
	}
	for _, v := range private {
		values = append(values, l.allocate(interp.Stack, v.Type(), kernel).Value())
	}
	return values
}

func isShared(t *ir.Type) bool {
	space := t.MemorySpace()
	return space != nil && (space == gpu.AddressSpace("workgroup") || space.Kind() == ir.IntegerAttr && space.Int64() == sharedSpace ||
		space.Is("spirv.storage_class") && space.EnumText() == "Workgroup")
}

// Sharing extends the rule of another dialect's op that makes or frees memory.
// In a kernel, each block has its own of what is in the workgroup's address space.
func Sharing(opName string, rule interp.Rule) interp.Rule {
	if opName != "memref.alloc" && opName != "memref.dealloc" && opName != "memref.get_global" && opName != "llvm.mlir.addressof" {
		return rule
	}
	return func(s *interp.Site) interp.Step {
		shared := sharedStep(s)
		if shared == nil {
			return rule(s)
		}
		return func(f *interp.Frame) {
			if f.Team() != nil {
				shared(f)
			} else {
				rule(s)(f)
			}
		}
	}
}

func sharedStep(s *interp.Site) interp.Step {
	op, made := s.Op, s.Op
	switch {
	case op.Is("memref.dealloc"):
		if isShared(op.Operand(0).Type()) {
			return func(*interp.Frame) {}
		}
	case op.Is("llvm.mlir.addressof"):
		if made = s.Machine.Symbol(op, op.Attr("global_name")); made.Attr("addr_space").Int64() == sharedSpace {
			t := bytes(s.Machine.Layout(made.Attr("global_type").Type()).Size)
			return func(f *interp.Frame) {
				if t.NumElements() == 0 {
					f.Give(interp.Value{Bits: Running(f).dynamicMemory().Address()})
				} else {
					f.Give(interp.Value{Bits: Running(f).sharedMemory(made, t, made).Address()})
				}
			}
		}
	case isShared(op.Type()):
		if op.Is("memref.get_global") {
			made = s.Machine.Symbol(op, op.Attr("name"))
		}
		return func(f *interp.Frame) { f.GiveArray(0, Running(f).sharedMemory(made, op.Type(), made)) }
	}
	return nil
}
