package cleanup

import (
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// StripDebugInfo makes every location unknown. Errors still point into the text.
var StripDebugInfo = passes.Def{Name: "strip-debuginfo", Run: stripDebugInfo}

func stripDebugInfo(_ *rewrite.Rewriter, root *ir.Op) error {
	for op := range root.PreOrder() {
		op.Loc.Attr = ir.UnknownLoc
		for _, region := range op.Regions() {
			for block := range region.Blocks() {
				for _, arg := range block.Args() {
					loc := arg.Loc()
					loc.Attr = ir.UnknownLoc
					arg.SetLoc(loc)
				}
			}
		}
	}
	return nil
}
