package passes

import (
	"slices"
	"strings"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// Instance is a pass with its options set.
type Instance struct {
	*Def
	run      func(*rewrite.Rewriter, *ir.Op) error
	recipe   Recipe
	settings []setting
	// Missing is the error that running gives, if we lack the pass or one of
	// the options that it was given.
	Missing error
}

// String returns the pass as pipeline text, with the options that are not at their defaults.
func (p *Instance) String() string {
	if len(p.settings) == 0 {
		return p.Name
	}
	return p.Name + "{" + strings.Join(ir.Each(p.settings, setting.String), " ") + "}"
}

func unsupported(format string, args ...any) error {
	return diag.New(diag.Unsupported, 0, format, args...)
}

// instance returns the named pass or pipeline, configured by the text of its options.
func (r Registry) instance(name, text string) (*Instance, error) {
	p, theirs := &Instance{Def: r.Lookup(name)}, upstreamPass(name)
	if p.Def == nil && theirs == nil {
		return nil, diag.Errorf(0, "no pass or pipeline is called '%s'%s", name, diag.DidYouMean(name, UpstreamNames()))
	}
	if theirs == nil {
		theirs = &upstream{}
	}
	var options Options
	var record interface{ Options(*Options) }
	switch {
	case p.Def == nil:
		p.Def = &Def{Name: name, Anchor: theirs.anchor}
		p.Missing = unsupported("mlirplay does not have the pass '%s'", name)
	case p.New != nil:
		pass := p.New()
		record, p.run = pass, pass.Run
	case p.Recipe != nil:
		p.recipe = p.Recipe()
		record = p.recipe
	default:
		p.run = p.Run
	}
	if record != nil {
		record.Options(&options)
	}
	for _, s := range splitSettings(text) {
		if err := p.set(s, &options, theirs); err != nil {
			return nil, err
		}
	}
	p.settings = append(options.settings(), p.settings...)
	if checker, ok := record.(Checker); ok && p.Missing == nil {
		if p.Missing = checker.Check(); p.Missing != nil && diag.From(p.Missing).Kind != diag.Unsupported {
			return nil, p.Missing
		}
	}
	return p, nil
}

func (p *Instance) set(s setting, ours *Options, theirs *upstream) error {
	var names []string
	for _, f := range ours.fields {
		if names = append(names, f.name); f.name != s.name {
			continue
		}
		if err := f.set(s.value); err != nil {
			return diag.Errorf(0, "the option '%s' of '%s' must be %v, but is '%s'", s.name, p.Name, err, s.value)
		}
		return nil
	}
	for _, known := range theirs.options {
		if names = append(names, known.name); known.name != s.name {
			continue
		}
		if s.restates(known) {
			return nil
		}
		if p.settings = append(p.settings, s); p.Missing == nil {
			p.Missing = unsupported("mlirplay does not support the option '%s' of '%s'", s, p.Name)
		}
		return nil
	}
	slices.Sort(names)
	err := diag.Errorf(0, "'%s' has no option '%s'%s", p.Name, s.name, diag.DidYouMean(s.name, slices.Values(names)))
	if len(names) > 0 {
		err.Notef(0, "its options, separated by spaces, are: %s", strings.Join(slices.Compact(names), " "))
	}
	return err
}

// restates reports whether s sets an option to its default.
func (s setting) restates(initial setting) bool {
	if want, err := ParseBool(initial.value); err == nil && initial.valued {
		value, err := ParseBool(s.value)
		return err == nil && value == want
	}
	return s.valued && unwrap(s.value) == initial.value
}

// runsOn reports whether the pass accepts a kind of op.
func (p *Instance) runsOn(def *ir.OpDef) bool {
	return p.Anchor == "" || rewrite.Selects(p.Anchor, def)
}

// needsOp reports whether the pass's anchor is an op, rather than an interface.
func (p *Instance) needsOp() bool { return strings.Contains(p.Anchor, ".") }
