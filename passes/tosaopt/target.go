package tosaopt

import (
	"strings"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

type attachTarget struct {
	version, level       string
	profiles, extensions []string
}

func (p *attachTarget) Options(o *passes.Options) {
	o.Strings(&p.extensions, "extensions")
	o.Enum(&p.level, "level", "8k", "8k none")
	o.Strings(&p.profiles, "profiles")
	o.Enum(&p.version, "specification_version", "1.0", "1.0 1.1.draft")
}

// target makes the attribute, or says which name is not one of TOSA's.
func (p *attachTarget) target() (*ir.Attr, error) {
	def := ir.LookupAttr("tosa.target_env")
	var params []*ir.Attr
	for i, names := range ir.List(ir.List(p.version), ir.List(p.level), p.profiles, p.extensions) {
		var values []*ir.Attr
		for _, name := range names {
			value, ok := def.Params[i].Enum.Value(name)
			if !ok {
				return nil, diag.Errorf(0, "'%s' is not among TOSA's %s: %s", name, def.Params[i].Name, strings.Join(def.Params[i].Enum.Names(), ", "))
			}
			values = append(values, ir.Integer(ir.I64, value))
		}
		if params = append(params, ir.Array(values...)); i < 2 {
			params[i] = values[0]
		}
	}
	return def.Attr(params...), nil
}

func (p *attachTarget) Check() error {
	_, err := p.target()
	return err
}

func (p *attachTarget) Run(rw *rewrite.Rewriter, op *ir.Op) error {
	target, err := p.target()
	rw.SetAttr(op, "tosa.target_env", target)
	return err
}
