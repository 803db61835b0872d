package cuda

import (
	"math"
	"strings"
	"unsafe"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/interp"
	"mlirplay/server/offload"
)

const driverName = "libcuda.so.1"

// Numbers from the driver's C interface.
const (
	attributeMajor, attributeMinor = 75, 76
	optionLog, optionLogSize       = 5, 6
	functionDynamicShared          = 8
	errorOutOfMemory               = 2
)

// device is the first CUDA device. Its context and modules last as long as the
// job. Its methods stop the run by panicking with a *diag.Error.
type device struct {
	*offload.Library
	name       string
	capability int
	context    uintptr
}

func open(driver string) (d *device, err error) {
	defer func() {
		if err != nil {
			err = diag.New(diag.Unsupported, 0, "there is no CUDA device: %s", diag.From(err).Message)
		}
	}()
	defer diag.Catch(&err)
	d = &device{Library: offload.Must(offload.Open(driver))}
	var id, major, minor int32
	name := make([]byte, 256)
	d.must("cuInit", 0)
	d.must("cuDeviceGet", &id, 0)
	d.must("cuDeviceGetName", name, len(name), id)
	d.must("cuDeviceGetAttribute", &major, attributeMajor, id)
	d.must("cuDeviceGetAttribute", &minor, attributeMinor, id)
	d.must("cuDevicePrimaryCtxRetain", &d.context, id)
	d.name, d.capability = offload.GoString(name), int(10*major+minor)
	return d, nil
}

// target returns a capability that every LLVM from 19 on knows. The driver compiles its PTX for any later one.
func (d *device) target() int { return min(d.capability/10*10, 90) }

func (d *device) must(function string, args ...any) {
	if status := d.Call(function, args...); status != 0 {
		panic(d.failure(function, status))
	}
}

func (d *device) failure(function string, status int32) *diag.Error {
	var text *byte
	var said []byte
	for d.Call("cuGetErrorString", status, &text); text != nil && *text != 0; text = (*byte)(unsafe.Add(unsafe.Pointer(text), 1)) {
		said = append(said, *text)
	}
	err := diag.Errorf(0, "%s failed with the CUDA error %d: %s", function, status, said)
	if status == errorOutOfMemory {
		err.Kind = diag.Limit
	}
	return err
}

// function is a kernel that the driver has compiled.
type function struct {
	compiled
	handle uintptr
}

func (d *device) load(kernel compiled) function {
	var module uintptr
	log := make([]byte, 4096)
	values := &struct {
		log  *byte
		size uintptr
	}{&log[0], uintptr(len(log))}
	if status := d.Call("cuModuleLoadDataEx", &module, offload.CString(string(kernel.ptx)), 2, []int32{optionLog, optionLogSize}, values); status != 0 {
		err := d.failure("cuModuleLoadDataEx", status).Notef(0, "the driver says: %s", strings.TrimSpace(offload.GoString(log)))
		err.Kind = diag.Unsupported
		panic(err)
	}
	f := function{compiled: kernel}
	d.must("cuModuleGetFunction", &f.handle, module, offload.CString(kernel.lowered.SymbolName()))
	return f
}

// launch copies each allocation that an argument points into to the device, and back.
func (d *device) launch(l offload.Launch, f function, args []interp.Value) {
	for _, size := range append([]int64{l.Size.Dynamic, ir.Product(l.Size.Block)}, l.Size.Grid...) {
		if size > math.MaxInt32 {
			panic(diag.New(diag.Limit, 0, "CUDA cannot launch with a size of %d", size))
		}
	}
	copies := map[*interp.Buffer]uint64{}
	defer func() {
		for _, address := range copies {
			d.Call("cuMemFree_v2", address)
		}
	}()
	params := make([]*uint64, len(args))
	for i, arg := range args {
		switch t := f.lowered.Body().Arg(i).Type(); {
		case t.Is("llvm.ptr") && arg.Bits != 0:
			b, at := l.Resolve(arg.Bits)
			params[i] = new(d.upload(l, b, copies) + uint64(at))
		case arg.Ref == nil && l.Layout(t).Width > 0:
			params[i] = new(arg.Bits)
		default:
			panic(diag.New(diag.Unsupported, 0, "the CUDA engine does not support this argument of type %v", t))
		}
	}
	if l.Size.Dynamic > 0 {
		d.must("cuFuncSetAttribute", f.handle, functionDynamicShared, l.Size.Dynamic)
	}
	start := func() {
		d.must("cuLaunchKernel", f.handle, l.Size.Grid[0], l.Size.Grid[1], l.Size.Grid[2], l.Size.Block[0], l.Size.Block[1], l.Size.Block[2], l.Size.Dynamic, nil, params, nil)
		d.must("cuCtxSynchronize")
	}
	if f.prints {
		l.Print(offload.Printed(start))
	} else {
		start()
	}
	for b, address := range copies {
		if bytes := make([]byte, len(b.Bytes)); len(bytes) > 0 {
			d.must("cuMemcpyDtoH_v2", bytes, address, len(bytes))
			offload.Receive(b, bytes)
		}
	}
}

func (d *device) upload(l offload.Launch, b *interp.Buffer, copies map[*interp.Buffer]uint64) uint64 {
	address, known := copies[b]
	if !known {
		l.Spend(int64(len(b.Bytes)) / 64)
		d.must("cuMemAlloc_v2", &address, max(len(b.Bytes), 1))
		if copies[b] = address; len(b.Bytes) > 0 {
			d.must("cuMemcpyHtoD_v2", address, b.Bytes, len(b.Bytes))
		}
	}
	return address
}
