// Package gputarget owns the passes that say what a gpu.module is to be compiled
// for, and that would compile it.
package gputarget

import (
	"strings"

	"mlirplay/core/asm"
	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/passes"
)

// AttachNVVM adds an #nvvm.target to GPU modules.
var AttachNVVM = passes.Def{Name: "nvvm-attach-target", Fragile: true, New: func() passes.Pass { return &attachNVVM{} }}

type attachNVVM struct {
	attacher
	level                         int64
	chip, features, ptxas, triple string
	fast, ftz                     bool
	link                          []string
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

func (a *attachNVVM) Check() error {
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
	return a.compile("nvvm-attach-target")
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
