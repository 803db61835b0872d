package runner

import (
	"math"
	"strings"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/core/num"
	"mlirplay/interp"
)

// Printf prints the operands of the running op, as a kernel does.
func Printf(f *interp.Frame, format string) { (&call{Frame: f, promotes: true}).printf(format) }

// word, double and address return printf's next argument.
func (c *call) word(bits int) int64 {
	if c.packed == 0 {
		return c.integer("print of")
	}
	return int64(c.unpack(max(bits, 32)))
}

func (c *call) double() float64 {
	if c.packed != 0 {
		return math.Float64frombits(c.unpack(64))
	}
	i := c.take("f64", func(t *ir.Type) bool { return t == ir.F64 || c.promotes && t.IsFloat() })
	return c.Defined(i, "print of").Float64(c.Site.Op.Operand(i).Type())
}

func (c *call) address() uint64 {
	if c.packed != 0 {
		return c.unpack(64)
	}
	return c.Defined(c.pointer(), "address from").Bits
}

func (c *call) unpack(bits int) uint64 {
	size := uint64(bits / 8)
	c.packed = (c.packed+size-1)&-size + size
	b, at := c.Resolve(c.packed - size)
	v := c.Load(c.Layout(ir.Int(bits)), b, at)
	c.Expose("print of", v)
	return uint64(num.SignExtend(v.Bits, bits))
}

// deviceLibrary has what kernels call after convert-gpu-to-nvvm.
func deviceLibrary(name string) function {
	switch name {
	case "vprintf":
		return func(c *call) interp.Value {
			format := string(c.text(-1))
			c.packed = max(c.address(), 1)
			return c.printf(format)
		}
	case "__assertfail":
		return func(c *call) interp.Value { panic(diag.Errorf(0, "assertion failed: %s", c.text(-1))) }
	}
	if name, found := strings.CutPrefix(name, "__nv_"); found {
		return libm(strings.TrimPrefix(name, "fast_"))
	}
	return nil
}

// gpuRuntime has what the host calls after gpu-to-llvm. All work is done in order, so streams and events are empty.
func gpuRuntime(name string) function {
	switch name {
	case "mgpuMemAlloc":
		return libc("malloc")
	case "mgpuMemFree":
		return libc("free")
	case "mgpuMemcpy":
		return libc("memcpy")
	case "mgpuMemset16", "mgpuMemset32":
		return does(func(c *call) {
			b, at := c.Pointer(c.pointer())
			v, t := c.Operand(c.take("an integer", isWord)), numberType("I"+name[len(name)-2:])
			to := c.Access(interp.ArrayAt(c.Layout(t), b, at, []int64{c.size()}), interp.Writing)
			c.Copy(to, c.Splat(t, to.Shape, v))
		})
	}
	for _, prefix := range [...]string{"mgpuStream", "mgpuEvent", "mgpuMemHost", "mgpuSetDefaultDevice"} {
		if strings.HasPrefix(name, prefix) {
			return does(func(*call) {})
		}
	}
	return nil
}
