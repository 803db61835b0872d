package interp

import (
	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/core/num"
)

// Fault is a rule that an operation on numbers has broken.
type Fault struct {
	Rule string
	// Undefined is set if that stops the run. Otherwise the result is poison.
	Undefined bool
}

// Formula computes one number from up to three, of types that it was made for.
type Formula struct {
	Exact func(x, y, z num.Int) (num.Int, *Fault)
	// Fast, if set, is Exact for one or two operands that fit a word. It may
	// decline, and must do so if there would be a fault.
	Fast func(x, y uint64) (result uint64, ok bool)
	// Divides is set if y is a divisor, which must not be tainted.
	Divides bool
}

// Kernel is a formula with the types of its operands.
type Kernel struct {
	Formula
	operands []*Layout
}

// Kernel binds a formula to the types of its operands.
func (m *Machine) Kernel(formula Formula, operands ...*ir.Type) *Kernel {
	return &Kernel{formula, ir.Each(operands, m.Layout)}
}

// Apply computes k. Taints spread to the result. A fault is returned only if
// the behaviour is undefined, and the caller passes it to Broken.
func (m *Machine) Apply(k *Kernel, operands *[3]Value) (Value, *Fault) {
	x, y := &operands[0], &operands[1]
	if k.Fast != nil && x.Ref == nil && y.Ref == nil {
		if bits, ok := k.Fast(x.Bits, y.Bits); ok {
			return Value{Bits: bits}, nil
		}
	}
	var numbers [3]num.Int
	var taint *Taint
	for i, l := range k.operands {
		if numbers[i] = operands[i].Number(l.Width); taint == nil {
			taint = operands[i].Taint()
		}
	}
	if taint != nil && (!k.Divides || !numbers[1].IsZero()) {
		return Value{Ref: taint}, nil
	}
	result, fault := k.Exact(numbers[0], numbers[1], numbers[2])
	switch {
	case fault == nil:
		return Number(result), nil
	case fault.Undefined:
		return Value{}, fault
	}
	return m.Poison(m.top.Site.Op, fault.Rule), nil
}

// Compute is Apply that stops the run at a fault.
func (m *Machine) Compute(k *Kernel, values ...Value) Value {
	var operands [3]Value
	copy(operands[:], values)
	v, fault := m.Apply(k, &operands)
	if fault != nil {
		panic(m.Broken(k, fault, &operands, nil))
	}
	return v
}

// Broken reports the fault that Apply found at an element, or at nil for scalars.
func (m *Machine) Broken(k *Kernel, fault *Fault, operands *[3]Value, element []int64) *diag.Error {
	if taint := operands[1].Taint(); taint != nil {
		return m.Tainted("division by", taint, element)
	}
	shown := make([]string, len(k.operands))
	for i, l := range k.operands {
		shown[i] = Datum{l.Type, operands[i]}.String()
	}
	lead := "the operands are"
	if len(shown) == 1 {
		lead = "the operand is"
	}
	err := m.UndefinedAt(fault.Rule, element, "%s %s", lead, prose(shown))
	if f := m.top; f.Site.elementwise {
		suspects := f.Site.Op.Operands()[:min(len(k.operands), len(f.Site.In))]
		if k.Divides {
			suspects = suspects[1:2]
		}
		f.trace(err, element, suspects...)
	}
	return err
}

// Map applies k to each element of arrays that have one shape.
func (m *Machine) Map(k *Kernel, elem *ir.Type, operands ...*Array) *Array {
	shape, splat := operands[0].Shape, true
	for _, a := range operands {
		m.SameShape(shape, a.Shape)
		splat = splat && a.IsSplat()
	}
	computed := shape
	if splat {
		computed = nil
	}
	result := m.NewArray(elem, computed)
	m.Rows(computed, append([]*Array{result}, operands...), func(at, step []int64, count int64) {
		var values [3]Value
		for n := range count {
			for i, a := range operands {
				values[i] = a.Elem.Read(a.Buf, at[i+1]+n*step[i+1])
			}
			v, fault := m.Apply(k, &values)
			if fault != nil {
				panic(m.Broken(k, fault, &values, Unravel(at[0]/result.Elem.Size+n, shape)))
			}
			result.Elem.Write(result.Buf, at[0]+n*step[0], v)
		}
	})
	return result.Broadcast(shape)
}

// Elementwise returns the step of an op that applies one formula for each
// result, to scalars or to each element. Scalar operands go with any shape.
func (s *Site) Elementwise(formulas ...Formula) Step {
	s.elementwise = true
	types := ir.Each(ir.TypesOf(s.Op.Operands()), (*ir.Type).Elem)
	steps := make([]Step, len(formulas))
	for i, formula := range formulas {
		if k := s.Machine.Kernel(formula, types...); s.Op.Results()[i].Type().IsShaped() {
			steps[i] = s.arrayStep(k, i)
		} else {
			steps[i] = s.scalarStep(k, s.Out[i])
		}
	}
	if len(steps) == 1 {
		return steps[0]
	}
	return func(f *Frame) {
		for _, step := range steps {
			step(f)
		}
	}
}

// MarkElementwise lets reports follow an element through an op that does not use Elementwise.
func (s *Site) MarkElementwise() { s.elementwise = true }

func (s *Site) arrayStep(k *Kernel, result int) Step {
	elem := s.Op.Results()[result].Type().Elem()
	return func(f *Frame) {
		operands := make([]*Array, len(s.In))
		for i := range operands {
			if operands[i] = f.AsArray(i); !s.Op.Operand(i).Type().IsShaped() {
				operands[i] = operands[i].Broadcast(operands[0].Shape)
			}
		}
		f.GiveArray(result, f.Map(k, elem, operands...))
	}
}

func (s *Site) scalarStep(k *Kernel, out Slot) Step {
	general := func(f *Frame) {
		var operands [3]Value
		for i, slot := range s.In {
			operands[i] = f.Slots[slot]
		}
		v, fault := f.Apply(k, &operands)
		if fault != nil {
			panic(f.Broken(k, fault, &operands, nil))
		}
		f.Slots[out] = v
	}
	if k.Fast == nil {
		return general
	}
	fast, first, last := k.Fast, s.In[0], s.In[len(s.In)-1]
	return func(f *Frame) {
		if x, y := &f.Slots[first], &f.Slots[last]; x.Ref == nil && y.Ref == nil {
			if bits, ok := fast(x.Bits, y.Bits); ok {
				f.Slots[out] = Value{Bits: bits}
				return
			}
		}
		general(f)
	}
}

// Select is the rule of an op that chooses between its second and third operands.
func Select(s *Site) Step {
	s.elementwise = true
	if s.Op.Operand(0).Type().IsShaped() {
		return func(f *Frame) { f.GiveArray(0, f.Select(f.Array(0), f.Array(1), f.Array(2))) }
	}
	return func(f *Frame) {
		condition := f.Operand(0)
		chosen := f.Operand(2 - int(condition.Bits))
		if a := chosen.Array(); condition.Ref != nil && a != nil && !s.Op.Type().IsMemRef() {
			chosen = f.Splat(a.Type(), a.Shape, condition).Value()
		} else if condition.Ref != nil {
			chosen = condition
		}
		f.Slots[s.Out[0]] = chosen
	}
}

// Select chooses each element. The one that is not chosen may be tainted.
func (m *Machine) Select(condition, onTrue, onFalse *Array) *Array {
	m.SameShape(condition.Shape, onTrue.Shape)
	m.SameShape(condition.Shape, onFalse.Shape)
	return m.Generate(onTrue.Type(), condition.Shape, func(index []int64) Value {
		switch choice := condition.Get(index...); {
		case choice.Ref != nil:
			return choice
		case choice.Bits != 0:
			return onTrue.Get(index...)
		}
		return onFalse.Get(index...)
	})
}
