package asm

import (
	"slices"
	"strings"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
)

// opName is an op's name as it was written. Generic names keep their quotes.
type opName struct{ defaultDialect, text string }

func needsGenericForm(pos diag.Pos, format string, args ...any) *diag.Error {
	return diag.New(diag.Unsupported, pos, format, args...).
		Notef(0, "print the IR with --mlir-print-op-generic, and use that instead")
}

func (p *Parser) lookUpOp(name opName) *ir.OpDef {
	def := p.opDefs[name]
	if def == nil {
		if name.text[0] == '"' {
			def = p.genericDef(unquote(name.text))
		} else {
			def = p.customDef(name.text)
		}
		put(&p.opDefs, name, def)
	}
	return def
}

// isUnpublished reports whether a name belongs to MLIR's own tests, which
// mlir-opt has but whose definitions are not published.
func isUnpublished(name string) bool {
	return ir.DialectOf(name) == "test" || ir.DialectOf(name) == "transform" && strings.Contains(name, "transform.test")
}

func (p *Parser) customDef(name string) *ir.OpDef {
	full := name
	if !strings.Contains(name, ".") {
		full = p.defaultDialect + "." + name
	}
	if def := ir.LookupOp(full); def != nil {
		return def
	}
	if isUnpublished(full) {
		panic(needsGenericForm(p.Pos(), "'%s' is one of MLIR's test ops, whose custom syntax is not known", full))
	}
	if full != name {
		p.Failf("expected an op, but found '%s'%s", name, suggestPrefix(name))
	}
	dialect := ir.LookupDialect(ir.DialectOf(name))
	if dialect == nil {
		if hint := suggestDialect(name, ir.LookupOp); hint != "" {
			p.Failf("there is no dialect '%s'%s", ir.DialectOf(name), hint)
		}
		err := needsGenericForm(p.Pos(), "'%s' is in custom syntax, and its dialect is not known", name)
		if p.options.OnlyUpstream {
			err.Kind = diag.Invalid
		}
		panic(err)
	}
	panic(p.noSuchOp(dialect, name))
}

// suggestPrefix finds the dialect that a bare op name most likely belongs to.
func suggestPrefix(name string) string {
	for _, dialect := range [...]string{"builtin", "func", "arith", "cf", "memref", "scf", "tensor", "math"} {
		if ir.LookupOp(dialect+"."+name) != nil {
			return "; did you mean '" + dialect + "." + name + "'?"
		}
	}
	return ""
}

// suggestDialect finds a full name that differs from name by a slip in its dialect.
func suggestDialect[T any](name string, lookUp func(string) *T) string {
	prefix := ir.DialectOf(name)
	for _, dialect := range slices.Sorted(ir.DialectNames()) {
		meant := dialect + name[len(prefix):]
		if diag.DidYouMean(prefix, slices.Values([]string{dialect})) != "" && lookUp(meant) != nil {
			return "; did you mean '" + meant + "'?"
		}
	}
	return ""
}

func (p *Parser) noSuchOp(d *ir.Dialect, name string) *diag.Error {
	return diag.Errorf(p.Pos(), "dialect '%s' has no op '%s'%s", d.Name, name, diag.DidYouMean(name, d.OpNames()))
}

func (p *Parser) genericDef(name string) *ir.OpDef {
	if name == "" || strings.Contains(name, "\x00") {
		p.Failf("an op's name cannot be empty, or hold a null character")
	}
	if def := ir.LookupOp(name); def != nil {
		return def
	}
	if dialect := ir.LookupDialect(ir.DialectOf(name)); dialect == nil || isUnpublished(name) {
		p.checkUnregistered(p.Pos(), name, suggestDialect(name, ir.LookupOp))
	} else if !dialect.OpenOps {
		panic(p.noSuchOp(dialect, name))
	}
	return ir.UndefinedOp(name)
}

func (p *Parser) checkUnregistered(pos diag.Pos, name, hint string) {
	if p.options.AllowUnregistered {
		return
	}
	err := diag.Errorf(pos, "there is no dialect '%s'%s", ir.DialectOf(name), hint)
	if isUnpublished(name) {
		err = diag.New(diag.Unsupported, pos, "'%s' belongs to MLIR's own tests, which are not supported", name)
	}
	panic(err.Notef(0, "--allow-unregistered-dialect keeps what belongs to unknown dialects"))
}
