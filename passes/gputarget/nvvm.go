// Package gputarget owns the passes that say what a gpu.module is to be compiled
// for, and that would compile it.
package gputarget

import (
	"regexp"
	"slices"
	"strings"

	"mlirplay/core/asm"
	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// AttachNVVM adds an #nvvm.target to GPU modules.
var AttachNVVM = passes.Def{Name: "nvvm-attach-target", Fragile: true, New: func() passes.Pass { return &attachNVVM{} }}

type attachNVVM struct {
	level                                 int64
	chip, features, module, ptxas, triple string
	fast, ftz                             bool
	link                                  []string

	// Check works these out from the options.
	modules *regexp.Regexp
	target  *ir.Attr
}

func (a *attachNVVM) Options(o *passes.Options) {
	o.Uint(&a.level, "O", 2)
	o.String(&a.chip, "chip", "sm_50")
	o.Bool(&a.fast, "fast", false)
	o.String(&a.features, "features", "")
	o.Bool(&a.ftz, "ftz", false)
	o.Strings(&a.link, "l")
	o.String(&a.module, "module", "")
	o.String(&a.ptxas, "ptxas-cmd-options", "")
	o.String(&a.triple, "triple", "nvptx64-nvidia-cuda")
}

func (a *attachNVVM) Check() (err error) {
	if a.modules, err = regexp.CompilePOSIX(a.module); err != nil {
		return diag.Errorf(0, "the option 'module' of 'nvvm-attach-target' must be a regular expression: %v", err)
	}
	var features *ir.Attr
	if a.features != "" {
		features = ir.String(a.features)
	}
	def := ir.LookupAttr("nvvm.target")
	a.target = def.Attr(def.Arrange(
		ir.With("O", ir.Integer(ir.I64, a.level)), ir.With("triple", ir.String(a.triple)), ir.With("chip", ir.String(a.chip)),
		ir.With("features", features), ir.With("flags", a.flags()), ir.With("link", texts(a.link)))...)
	if err := asm.VerifyDataHook.For(def)(a.target.Elems()); err != nil {
		return diag.Errorf(0, "the options of 'nvvm-attach-target' give no valid target: %v", err)
	}
	return nil
}

func texts(list []string) *ir.Attr {
	if len(list) == 0 {
		return nil
	}
	return ir.ArrayOf(list, ir.String)
}

func (a *attachNVVM) flags() *ir.Attr {
	flags := ir.List(ir.With("ptxas-cmd-options", texts(strings.Fields(a.ptxas))))
	if a.fast {
		flags = append(flags, ir.With("fast", ir.Unit))
	}
	if a.ftz {
		flags = append(flags, ir.With("ftz", ir.Unit))
	}
	if dict := ir.Dict(flags...); len(dict.Elems()) > 0 {
		return dict
	}
	return nil
}

func (a *attachNVVM) Run(rw *rewrite.Rewriter, root *ir.Op) error {
	for op := range root.Children() {
		if op.Is("gpu.module") && a.modules.MatchString(op.SymbolName()) {
			targets := slices.Concat(op.Attr("targets").Elems(), ir.List(a.target))
			rw.SetAttr(op, "targets", ir.Array(slices.Compact(targets)...))
		}
	}
	return nil
}
