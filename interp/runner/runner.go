// Package runner is the library that programs written for mlir-runner call:
// its own printing and checking helpers, and the common parts of C's library.
package runner

import (
	"strings"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/interp"
	"mlirplay/interp/scalar"
)

// call reads the arguments of a call in order, and checks their types.
type call struct {
	*interp.Frame
	next int
	// wrapped is set for a C interface, which takes each memref as a pointer to its descriptor.
	wrapped bool
	// promotes is set if printf takes any float for a double.
	promotes bool
	// packed, unless 0, is the address of printf's next argument, which is then not an operand.
	packed uint64
}

// function gives a result, which is dropped or cut to the type that the call expects.
type function func(c *call) interp.Value

// Lookup returns the library function of a name, or nil.
func Lookup(name string) interp.External {
	name, wrapped := strings.CutPrefix(name, "_mlir_ciface_")
	for _, find := range []func(string) function{printing, memRefFunction, libc, libm, gpuRuntime, deviceLibrary} {
		if found := find(name); found != nil {
			return func(f *interp.Frame, first int) []interp.Value {
				result := found(&call{Frame: f, next: first, wrapped: wrapped})
				if len(f.Site.Out) == 0 {
					return nil
				}
				width := f.Layout(f.Site.Op.Type()).Width
				if width == 0 {
					panic(f.Undefined("invalid call", "the function does not return %v", f.Site.Op.Type()))
				}
				if result.Ref == nil {
					result = interp.Number(result.Number(width))
				}
				return []interp.Value{result}
			}
		}
	}
	return nil
}

// take returns the place of the next argument, whose type must be what is named.
func (c *call) take(what string, fits func(*ir.Type) bool) int {
	operands := c.Site.Op.Operands()
	if c.next >= len(operands) {
		panic(c.Undefined("invalid call", "the function needs another argument, %s", what))
	}
	if t := operands[c.next].Type(); !fits(t) {
		panic(c.Undefined("invalid call", "the function takes %s, but is passed %v", what, t))
	}
	c.next++
	return c.next - 1
}

func isPointer(t *ir.Type) bool { return t.Is("llvm.ptr") }

func isWord(t *ir.Type) bool { return t.IsIntOrIndex() && t.Width() <= 64 || isPointer(t) }

// integer returns the next argument, extended by its sign.
func (c *call) integer(use string) int64 {
	i := c.take("an integer", isWord)
	t := c.Site.Op.Operand(i).Type()
	return c.Defined(i, use).Number(max(c.Layout(t).Width, 2)).Int64()
}

func (c *call) size() int64 { return c.integer("size from") }

func (c *call) pointer() int { return c.take("a pointer", isWord) }

// float returns the next argument, which may be tainted. A 16-bit one may come as an integer.
func (c *call) float(t *ir.Type) int {
	return c.take(t.String(), func(given *ir.Type) bool { return given == t || t.Width() == 16 && given == ir.I16 })
}

// text returns the C string that the next argument points at, or its first few bytes if limit is not negative.
func (c *call) text(limit int) []byte {
	b, at := c.Resolve(c.address())
	var text []byte
	for ; len(text) != limit; at++ {
		v := c.Load(c.Layout(ir.I8), b, at)
		if c.Expose("print of", v); v.Bits == 0 {
			break
		}
		text = append(text, byte(v.Bits))
	}
	c.Spend(int64(len(text)))
	return text
}

// does makes a function that gives no result.
func does(run func(c *call)) function {
	return func(c *call) interp.Value {
		run(c)
		return interp.Value{}
	}
}

func libc(name string) function {
	switch name {
	case "malloc", "mlirAlloc", "_mlir_memref_to_llvm_alloc":
		return func(c *call) interp.Value { return allocate(c, c.size()) }
	case "aligned_alloc", "mlirAlignedAlloc", "_mlir_memref_to_llvm_aligned_alloc":
		return func(c *call) interp.Value {
			c.size()
			return allocate(c, c.size())
		}
	case "calloc":
		return calloc
	case "realloc":
		return realloc
	case "free", "mlirFree", "mlirAlignedFree", "_mlir_memref_to_llvm_free":
		return does(func(c *call) { free(c, c.pointer()) })
	case "memcpy", "memmove", "memset":
		return func(c *call) interp.Value {
			first := c.pointer()
			if c.take("a pointer or a byte", isWord); name == "memset" {
				c.SetBytes(first, c.size())
			} else {
				c.MoveBytes(first, c.size(), name == "memmove")
			}
			return c.Operand(first)
		}
	case "strlen":
		return func(c *call) interp.Value { return interp.Int(int64(len(c.text(-1)))) }
	case "abort":
		return func(*call) interp.Value { panic(diag.Errorf(0, "the program has aborted")) }
	case "exit":
		return does(exit)
	case "rtclock":
		return func(c *call) interp.Value { return interp.FloatOf(ir.F64, float64(c.Steps())*1e-9) }
	case "nanoTime":
		return func(c *call) interp.Value { return interp.Int(c.Steps()) }
	}
	return nil
}

func allocate(c *call, size int64) interp.Value {
	return interp.Value{Bits: c.Allocate(interp.Heap, size, c.Site.Op).Address()}
}

func free(c *call, pointer int) {
	if b, at := c.Pointer(pointer); c.Operand(pointer).Bits != 0 {
		c.Free(b, at)
	}
}

func calloc(c *call) interp.Value {
	zeros := c.Splat(ir.I8, []int64{c.size(), c.size()}, interp.Value{})
	return interp.Value{Bits: c.Materialise(interp.Heap, zeros, ir.I8, c.Site.Op).Address()}
}

func realloc(c *call) interp.Value {
	pointer := c.pointer()
	old, _ := c.Pointer(pointer)
	grown := c.Allocate(interp.Heap, c.size(), c.Site.Op)
	grown.CopyFrom(0, old, 0, int64(min(len(old.Bytes), len(grown.Bytes))))
	free(c, pointer)
	return interp.Value{Bits: grown.Address()}
}

func exit(c *call) {
	if status := c.integer("exit with"); status != 0 {
		panic(diag.Errorf(0, "the program has exited with status %d", status))
	}
	c.Exit()
}

func libm(name string) function {
	t := ir.F64
	op, count := scalar.Math(name)
	if base, single := strings.CutSuffix(name, "f"); op == nil && single {
		t = ir.F32
		op, count = scalar.Math(base)
	}
	if op == nil {
		return nil
	}
	return func(c *call) interp.Value {
		args := make([]interp.Value, count)
		for i := range args {
			args[i] = c.Operand(c.float(t))
		}
		return c.Compute(op.Kernel(c.Machine, t, count), args...)
	}
}
