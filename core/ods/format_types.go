package ods

import (
	"cmp"
	"slices"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
)

// compileOp compiles an op's format, and plans where the types that it leaves
// out will come from.
func (s *spec) compileOp(def *ir.OpDef) *format {
	f := s.compile(cmp.Or(FormatHook.For(def), s.row.value("format").text()))
	var open []*field
	for _, part := range s.fields {
		all := f.wholes[part.role]
		if part.role <= resultRole && !f.typed[part.slot] && (all == nil || !f.typed[all.slot]) {
			open = append(open, part)
		}
		if part.nested != "" {
			f.shown[s.field(part.nested).slot] = true
		}
	}
	links := s.allLinks(def)
	for progress := true; progress; {
		next := slices.IndexFunc(links, func(l link) bool {
			return slices.Contains(open, l.to) && !slices.Contains(open, l.from)
		})
		if progress = next >= 0; progress {
			f.steps = append(f.steps, links[next])
			open = slices.DeleteFunc(open, func(part *field) bool { return part == links[next].to })
		}
	}
	for _, part := range open {
		if f.infers = part.role == resultRole && InferHook.For(def) != nil; !f.infers {
			s.lacks = append(s.lacks, "the type of "+part.title(part.index))
		}
	}
	return f
}

// allLinks lists every way in which a field's type can be known, best first.
// A link from nil builds a fixed type.
func (s *spec) allLinks(def *ir.OpDef) (links []link) {
	values := slices.Concat(s.roles[operandRole], s.roles[resultRole])
	for _, part := range values {
		if part.build != nil && !lacksParams(part.build) && unsupplied(part.build, nil) == nil && (part.role == operandRole || part.arity == ir.One) {
			links = append(links, link{to: part, transform: part.build})
		}
	}
	for _, l := range s.links {
		if l.transform == nil {
			links = append(links, l, link{from: l.to, to: l.from})
		} else if unsupplied(l.transform, nil) == nil {
			links = append(links, l)
		}
	}
	if def.HasTag("SameTypeOperands") {
		values = s.roles[operandRole]
	} else if !def.HasTag("SameOperandsAndResultType") {
		return links
	}
	for _, from := range values {
		for _, to := range values {
			links = append(links, link{from: from, to: to})
		}
	}
	return links
}

// lacksParams reports whether build makes a dialect's type without the parameters that it needs.
func lacksParams(build *term) bool {
	if build.word != "make" || len(build.args) > 1 {
		return false
	}
	def := ir.LookupType(build.args[0].word[1:])
	return def != nil && len(def.Params) > 0 && def.Params[0].Default == nil
}

// deriveTypes runs the format's steps.
func (r *reader) deriveTypes() {
	for i := range r.steps {
		step := &r.steps[i]
		to := &r.slots[step.to.slot]
		count := 1
		if all := r.wholes[operandRole]; step.to.role == operandRole && (step.to.arity != ir.One || all == nil || !r.shown[all.slot]) {
			count = len(to.Operands)
		}
		switch derived := r.derive(step).(type) {
		case *ir.Type:
			for range count {
				to.Types = append(to.Types, derived)
			}
		case []any:
			for _, t := range derived {
				to.Types = append(to.Types, t.(*ir.Type))
			}
		default:
			if count > 0 {
				r.p.FailAt(r.start, "'%s' is given too little to tell the type of %s", r.state.Def.Name, step.to.title(0))
			}
		}
	}
}

func (r *reader) derive(step *link) any {
	if step.from == nil {
		return step.to.builtType()
	}
	from := &r.slots[step.from.slot]
	if step.from.role == attrRole && from.Attr != nil {
		return step.follow(attrType(from.Attr))
	}
	types := from.Types
	if all := r.wholes[step.from.role]; len(types) == 0 && all != nil {
		types = r.slots[all.slot].Types
		types = types[min(step.from.index, len(types)):]
	}
	switch {
	case step.from.arity == ir.Variadic && step.to.arity == ir.Variadic:
		return step.follow(anys(types))
	case len(types) == 0:
		return nil
	case step.transform != nil && !step.from.acceptsType(types[0]):
		r.p.FailAt(r.start, "'%s' needs %s to be %s, but it is %v", r.state.Def.Name, step.from.title(0), step.from.expectation(), types[0])
	}
	return step.follow(types[0])
}

// builtType evaluates build once.
func (f *field) builtType() any {
	if built := f.built.Load(); built != nil {
		return built
	}
	value := eval(f.build, scope{subject: ir.None})
	if built, ok := value.(*ir.Type); ok {
		f.built.Store(built)
	}
	return value
}

// inferResults asks the op's InferHook, on a throw-away op.
func (r *reader) inferResults() {
	draft := *r.state
	draft.Regions, draft.Successors, draft.Types = nil, nil, nil
	op := ir.NewOp(&draft)
	err := r.verifyInputs(op)
	if err == nil {
		r.state.Types, err = InferHook.Of(op)(op)
	}
	op.Erase()
	if err != nil {
		panic(diag.From(err))
	}
}
