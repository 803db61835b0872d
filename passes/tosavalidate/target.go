package tosavalidate

import (
	"slices"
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

// attr makes the attribute, or says which name is not one of TOSA's.
func (p *attachTarget) attr() (*ir.Attr, error) {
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
	_, err := p.attr()
	return err
}

func (p *attachTarget) Run(rw *rewrite.Rewriter, op *ir.Op) error {
	target, err := p.attr()
	rw.SetAttr(op, "tosa.target_env", target)
	return err
}

// target lists the names of a target's version, level, profiles and extensions.
type target []string

const draft = "1.1.draft"

func targetOf(module *ir.Op) (t target, err error) {
	var env *ir.Attr
	for op := module; op != nil && !env.Is("tosa.target_env"); op = op.Parent() {
		env = op.Attr("tosa.target_env")
	}
	if !env.Is("tosa.target_env") {
		return target{"1.0", "8k", "pro_int", "pro_fp"}, nil
	}
	for i, param := range env.Def().Params {
		values := env.Param(param.Name).Elems()
		if i < 2 {
			values = ir.List(env.Param(param.Name))
		}
		for _, value := range values {
			name, _ := param.Enum.Text(value.Int64())
			if t = append(t, name); slices.Contains(ir.List("int64", "mxfp", "shape"), name) && !t.has(draft) {
				return nil, module.Errorf("has a target with the extension '%s', which needs version %s of TOSA", name, draft)
			}
		}
	}
	return t, nil
}

func (t target) has(name string) bool { return slices.Contains(t, name) }

// require checks that the target has each feature, or one of those that '|' separates.
func (t target) require(op *ir.Op, features ...string) error {
	for _, feature := range features {
		if choices := strings.Split(feature, "|"); !slices.ContainsFunc(choices, t.has) {
			return op.Errorf("needs a TOSA target with '%s'; tosa-attach-target sets one", strings.Join(choices, "' or '"))
		}
	}
	return nil
}
