package gputarget

import (
	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// ToBinary checks the options and modules of gpu-module-to-binary. Compiling a
// module takes LLVM, so that is unsupported.
var ToBinary = passes.Def{Name: "gpu-module-to-binary", New: func() passes.Pass { return &toBinary{} }}

type toBinary struct{ format string }

func (b *toBinary) Options(o *passes.Options) {
	o.Enum(&b.format, "format", "fatbin", "offloading llvm assembly isa binary bin fatbinary fatbin")
	for _, name := range [...]string{"l", "opts", "section", "toolkit"} {
		o.Ignore(name)
	}
}

func (b *toBinary) Run(_ *rewrite.Rewriter, root *ir.Op) error {
	for op := range root.Children() {
		if !op.Is("gpu.module") {
			continue
		}
		if op.Attr("targets") == nil {
			return op.Errorf("has no target to compile for").Notef(0, "attach one first, as with --nvvm-attach-target")
		}
		return op.Report(diag.Unsupported, "cannot be compiled to the format '%s', since mlirplay has no LLVM back end", b.format)
	}
	return nil
}
