package gputarget

import (
	"regexp"
	"slices"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// attacher adds a target to the GPU modules whose names match a pattern.
type attacher struct {
	module string

	// Check works these out from the options.
	modules *regexp.Regexp
	target  *ir.Attr
}

func (a *attacher) compile(pass string) (err error) {
	if a.modules, err = regexp.CompilePOSIX(a.module); err != nil {
		return diag.Errorf(0, "the option 'module' of '%s' must be a regular expression: %v", pass, err)
	}
	return nil
}

func (a *attacher) Run(rw *rewrite.Rewriter, root *ir.Op) error {
	for op := range root.Children() {
		if op.Is("gpu.module") && a.modules.MatchString(op.SymbolName()) {
			targets := slices.Concat(op.Attr("targets").Elems(), ir.List(a.target))
			rw.SetAttr(op, "targets", ir.Array(slices.Compact(targets)...))
		}
	}
	return nil
}
