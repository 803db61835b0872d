package interp

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
)

// Language is all that the engine is told about ops and library functions.
type Language struct {
	// Rule returns the rule for an op name, or nil.
	Rule func(name string) Rule
	// External returns a library function by name, or nil.
	External func(name string) External
	// Startup and Shutdown list the functions that run before and after the entry.
	Startup, Shutdown func(module *ir.Op) []*ir.Attr
}

// Options say what to run, and how.
type Options struct {
	// Entry names the function to run. By default it is main, or else entry.
	Entry string
	// Result is mlir-runner's --entry-point-result: void, i32, i64 or f32. If
	// it is empty, whatever the function returns is printed as literals.
	Result string
	// Args are the entry's arguments: numbers, and elements for shaped types.
	Args []*ir.Attr
	// MakeUpArgs has values made from Seed for the arguments that Args lacks.
	MakeUpArgs bool
	Seed       uint64
	// Signature, if set, is the type that the entry had before it was lowered.
	// Arguments and results then have those types at every stage.
	Signature *ir.Type
	// Output and Log, if set, receive the program's standard output and error as it prints them.
	Output, Log io.Writer
	Limits      Limits
	// Observe, if set, is asked once about each value, and returns its observer or nil.
	Observe func(*ir.Value) Observer
}

// Observer is called whenever its value is defined. For a memref it is also
// called before and after each use, since memory goes on changing. To hold on
// to a tensor it must call Keep.
type Observer func(d Datum, defined bool)

// Result is what a run has left.
type Result struct {
	// Values are the entry's results, and Args its arguments as they are after the run.
	Values, Args []Datum
	Steps        int64
}

// Machine is the state of one run.
type Machine struct {
	language  *Language
	symbols   ir.Symbols
	functions map[*ir.Op]*function
	layouts   map[*ir.Type]*Layout
	taints    map[Taint]*Taint
	globals   map[*ir.Op]*Value
	observe   func(*ir.Value) Observer

	output, log io.Writer
	holdsBack   bool // see StdioBuffer
	pending     []byte

	top         *Frame
	team        *Team
	allocations []*Buffer
	stack       []*Buffer
	tombstones  map[history]*Buffer

	limits                              Limits
	stepsLeft, reserved, depth, printed int64
}

// Run runs a function of a module that has passed verification. An error is a *diag.Error.
func (l *Language) Run(module *ir.Op, options Options) (result Result, err error) {
	m := &Machine{
		language: l, observe: options.Observe, limits: options.Limits.orDefault(),
		output: cmp.Or(options.Output, io.Discard), log: cmp.Or(options.Log, io.Discard),
		functions: map[*ir.Op]*function{}, layouts: map[*ir.Type]*Layout{}, taints: map[Taint]*Taint{},
		globals: map[*ir.Op]*Value{}, tombstones: map[history]*Buffer{},
		allocations: []*Buffer{{allocation: &allocation{history: history{storage: nowhere}}}},
	}
	m.stepsLeft = m.limits.Steps
	entry, err := FindEntry(module, options.Entry)
	if err != nil {
		return result, err
	}
	m.top = &Frame{Machine: m, Site: &Site{Op: entry}}
	m.holdsBack = options.Result != "" && options.Result != "void"
	err = attempt(func() { m.runEntry(entry, &options, &result) })
	flushed := attempt(m.Flush)
	result.Steps = m.Steps()
	if err == nil || diag.From(err) == exited {
		return result, flushed
	}
	return result, m.locate(diag.From(err))
}

// IsObserved reports whether Options.Observe is set.
func (m *Machine) IsObserved() bool { return m.observe != nil }

// exited is the panic with which a program ends itself early, without fault.
var exited = &diag.Error{Message: "the program has exited"}

// Exit ends the run as if the entry had returned nothing.
func (m *Machine) Exit() { panic(exited) }

// FindEntry returns the function with a body that is called name, or by
// default main or entry. It looks in nested modules too.
func FindEntry(module *ir.Op, name string) (*ir.Op, error) {
	wanted := []string{name}
	if name == "" {
		wanted = []string{"main", "entry"}
	}
	var functions []*ir.Op
	for tables := []*ir.Op{module}; len(tables) > 0; tables = tables[1:] {
		for op := range tables[0].Children() {
			if op.Is("builtin.module") {
				tables = append(tables, op)
			} else if op.Has(ir.FunctionLike) && op.Body() != nil {
				functions = append(functions, op)
			}
		}
	}
	names := ir.Each(functions, (*ir.Op).SymbolName)
	for _, name := range wanted {
		if i := slices.Index(names, name); i >= 0 {
			return functions[i], nil
		}
	}
	err := diag.Errorf(0, "there is no function @%s to run%s", wanted[0], diag.DidYouMean(wanted[0], slices.Values(names)))
	if len(names) > 0 {
		err.Notef(0, "choose one with -e, such as %s", strings.Join(names[:min(len(names), 5)], ", "))
	}
	return nil, err
}

func (m *Machine) runEntry(entry *ir.Op, options *Options, result *Result) {
	if !slices.Contains([]string{"", "void", "i32", "i64", "f32"}, options.Result) {
		panic(diag.Errorf(0, "the result kind must be void, i32, i64 or f32, but is '%s'", options.Result))
	}
	result.Args = m.arguments(entry, options)
	lowered := m.lowerArguments(entry, result.Args)
	for _, ref := range m.language.Startup(entry.Parent()) {
		m.Invoke(m.Symbol(entry, ref))
	}
	f := m.enter(entry, lowered)
	m.Unwind(0)
	for i := range f.Site.In {
		f.ExposeOperand(i, "return of")
	}
	values := f.results(options.Signature)
	for _, d := range values {
		m.Expose("return of", d.Value) // a descriptor has only now become memory
		if a := d.Array(); a != nil && !a.IsSplat() {
			m.reserve(m.sizeOf(a.Elem, a.Shape)) // for its literal, since a view may repeat a few bytes many times
		}
	}
	result.Values = values
	m.leave(0)
	m.printResults(options.Result, result.Values)
	for _, ref := range m.language.Shutdown(entry.Parent()) {
		m.Invoke(m.Symbol(entry, ref))
	}
}

func (m *Machine) printResults(kind string, results []Datum) {
	switch {
	case kind == "void":
	case kind == "":
		for _, d := range results {
			if literal := d.Literal(); literal != nil {
				m.Print([]byte(literal.String() + "\n"))
			} else {
				m.Print([]byte(d.String() + "\n"))
			}
		}
	case len(results) != 1 || results[0].Type.String() != kind:
		panic(diag.Errorf(0, "the entry function should return one %s, but returns (%s)",
			kind, strings.Join(ir.Each(results, func(d Datum) string { return d.Type.String() }), ", ")))
	case kind == "f32":
		text := strconv.FormatFloat(results[0].Float64(ir.F32), 'e', 6, 64)
		m.write(m.output, []byte(strings.NewReplacer("NaN", "nan", "+Inf", "INF", "Inf", "INF").Replace(text)+"\n"))
	default:
		m.write(m.output, []byte(results[0].String()+"\n"))
	}
}
