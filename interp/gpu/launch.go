package gpu

import (
	"slices"

	"mlirplay/core/diag"
	"mlirplay/core/dialect/gpu"
	"mlirplay/core/ir"
	"mlirplay/interp"
)

// WarpSize is the number of lanes in a subgroup.
const WarpSize = 32

const largestBlock = 1 << 16

// Shape is the size of a launch, along x, y and z.
type Shape struct {
	Grid, Block []int64
	// Dynamic counts the bytes of dynamic shared memory.
	Dynamic int64
}

// IsEmpty reports whether there is no thread to run.
func (s Shape) IsEmpty() bool { return slices.Contains(s.Grid, 0) || slices.Contains(s.Block, 0) }

// launch is a kernel in progress.
type launch struct {
	Shape
	host    *interp.Frame
	team    *interp.Team
	block   int64    // the one that is running
	threads []Thread // of that block
	shared  map[any]*interp.Array
	order   []*interp.Buffer // of shared
	history
}

// Thread is one of a block's threads.
type Thread struct {
	*launch
	index int64
	line  *interp.Thread
	done  bool
	wait  *wait    // set while it waits
	met   *Meeting // what it last waited for
	knowledge
}

// Running returns the thread that runs f.
func Running(f *interp.Frame) *Thread {
	if f.Team() == nil {
		panic(interp.Unsupported("'%s' outside a kernel launch", f.Site.Op.Name()))
	}
	return f.Team().Running.(*Thread)
}

// Lane returns t's place in its subgroup.
func (t *Thread) Lane() int64 { return t.index % WarpSize }

// Range returns what argument i of a gpu.launch's body holds.
func (t *Thread) Range(i int) int64 {
	switch i / 3 * 3 {
	case gpu.BlockIDArgs:
		return coordinate(t.block, t.Grid, i%3)
	case gpu.ThreadIDArgs:
		return coordinate(t.index, t.Block, i%3)
	case gpu.GridSizeArgs:
		return t.Grid[i%3]
	}
	return t.Block[i%3]
}

func coordinate(index int64, sizes []int64, dim int) int64 {
	for _, size := range sizes[:dim] {
		index /= size
	}
	return index % sizes[dim]
}

func (l *launch) name(block, index int64) string {
	point := func(index int64, sizes []int64) string {
		return interp.List([]int64{coordinate(index, sizes, 0), coordinate(index, sizes, 1), coordinate(index, sizes, 2)})
	}
	return "thread " + point(index, l.Block) + " of block " + point(block, l.Grid)
}

// ShapeOf returns the size of the running launch, which must be what its kernel was promised.
func ShapeOf(f *interp.Frame, kernel *ir.Op) Shape {
	if len(gpu.Sizes(f.Site.Op, "clusterSize")) > 0 {
		panic(interp.Unsupported("clusters of blocks"))
	}
	sizes := func(level string) []int64 {
		first, _ := f.Site.Op.GroupSpan(level + "SizeX")
		sizes := []int64{f.Int(first), f.Int(first + 1), f.Int(first + 2)}
		f.CheckShape(sizes)
		for _, name := range [...]string{"known_", "gpu.known_"} {
			if known := kernel.Attr(name + level + "_size"); known != nil && !slices.Equal(known.Ints(), sizes) {
				panic(f.Undefined("invalid launch", "the %s size is %s, but the kernel needs %s", level, interp.List(sizes), interp.List(known.Ints())))
			}
		}
		return sizes
	}
	shape := Shape{Grid: sizes("grid"), Block: sizes("block"), Dynamic: append(f.Ints("dynamicSharedMemorySize"), 0)[0]}
	f.CheckShape([]int64{shape.Dynamic})
	return shape
}

func launchBody(s *interp.Site) interp.Step {
	return func(f *interp.Frame) {
		run(f, ShapeOf(f, s.Op), func(f *interp.Frame) {
			t, args := Running(f), s.Regions[0].Args
			for i, slot := range args[:gpu.ClusterIDArgs] {
				f.Slots[slot] = interp.Int(t.Range(i))
			}
			f.Bind(args[gpu.ClusterIDArgs:], t.attributions(s.Op))
			s.Regions[0].Run(f)
		})
	}
}

func launchFunc(s *interp.Site) interp.Step {
	kernel := Kernel(s)
	return func(f *interp.Frame) {
		args := slices.Clip(Arguments(f, kernel))
		run(f, ShapeOf(f, kernel), func(f *interp.Frame) {
			if kernel.Is("gpu.func") {
				f.Invoke(kernel, append(args, Running(f).attributions(kernel)...)...)
			} else {
				f.Invoke(kernel, args...)
			}
		})
	}
}

// Kernel returns the function that a gpu.launch_func launches.
func Kernel(s *interp.Site) *ir.Op {
	ref := s.Op.Attr("kernel")
	if module := s.Machine.Symbol(s.Op, ir.SymbolRef(ref.Text())); !module.Is("gpu.module") {
		panic(interp.Unsupported("a kernel in '%s'", module.Name()))
	}
	kernel := s.Machine.Symbol(s.Op, ref)
	if kernel.Body() == nil {
		panic(interp.Unsupported("the external kernel %v", ref))
	}
	return kernel
}

// Arguments returns what the running gpu.launch_func passes. The kernel may have been
// lowered before the launch, to take each memref as a descriptor's fields or as a bare pointer.
func Arguments(f *interp.Frame, kernel *ir.Op) (args []interp.Value) {
	params := ir.TypesOf(kernel.Body().Args())
	if kernel.Is("gpu.func") {
		params = kernel.Attr("function_type").Type().Inputs()
	}
	var types []*ir.Type
	first, end := f.Site.Op.GroupSpan("kernelOperands")
	for i := first; i < end; i++ {
		if t := f.Site.Op.Operand(i).Type(); t.IsMemRef() && len(params) > end-first {
			list := f.ToList(f.Array(i), t)
			args, types = append(args, list...), append(types, make([]*ir.Type, len(list))...)
		} else {
			args, types = append(args, f.Operand(i)), append(types, t)
		}
	}
	if len(args) != len(params) {
		panic(f.Undefined("invalid launch", "@%s takes %d arguments, but is passed %d", kernel.SymbolName(), len(params), len(args)))
	}
	for i, t := range types {
		if t != nil {
			args[i] = f.Convert(args[i], t, params[i])
		} else if params[i].IsInt() {
			args[i] = interp.IntOf(params[i], int64(args[i].Bits))
		}
	}
	return args
}

func run(f *interp.Frame, shape Shape, work func(*interp.Frame)) {
	if shape.IsEmpty() {
		return
	}
	blocks, threads := ir.Product(shape.Grid), ir.Product(shape.Block)
	if threads > largestBlock {
		panic(diag.New(diag.Limit, 0, "a block may have at most %d threads", largestBlock))
	}
	f.Spend(ir.Product([]int64{blocks, threads}))
	l := &launch{Shape: shape, host: f, threads: make([]Thread, threads), shared: map[any]*interp.Array{}}
	l.history = history{pages: map[*interp.Buffer]map[int64]*page{}, numbers: map[*ir.Op]uint32{}, accessors: make([]accessor, 1)}
	f.Lead(l.watch, func(team *interp.Team) {
		for l.team = team; l.block < blocks; l.block++ {
			for i := range l.threads {
				l.threads[i] = Thread{launch: l, index: int64(i)}
			}
			for l.advance(work) {
				l.release()
			}
			l.endSharedMemory()
		}
	})
}

// advance runs each thread that can run, and reports whether any now waits.
func (l *launch) advance(work func(*interp.Frame)) (waits bool) {
	for i := range l.threads {
		t := &l.threads[i]
		if t.line == nil {
			t.line = l.team.Spawn(work)
		}
		if !t.done && t.wait == nil {
			var err error
			l.team.Running = t
			if t.done, err = l.team.Resume(t.line); err != nil {
				panic(t.blame(diag.From(err)))
			}
		}
		waits = waits || !t.done
	}
	return waits
}

// blame says in err which thread it is about.
func (t *Thread) blame(err *diag.Error) *diag.Error {
	if err.Kind == diag.Undefined || err.Pos != 0 && err.Kind != diag.Unsupported {
		err.Notef(t.host.Site.Op.Loc.Pos, "in %s of this launch", t.name(t.block, t.index))
	}
	return err
}
