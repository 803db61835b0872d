// Package all lists the passes that mlirplay has.
package all

import (
	"mlirplay/passes"
	"mlirplay/passes/bufferize"
	"mlirplay/passes/bufferopt"
	"mlirplay/passes/cleanup"
	"mlirplay/passes/gputarget"
	"mlirplay/passes/inline"
	"mlirplay/passes/licm"
	"mlirplay/passes/linalgloops"
	"mlirplay/passes/loweraffine"
	"mlirplay/passes/mathtolibm"
	"mlirplay/passes/memslot"
	"mlirplay/passes/scftocf"
	"mlirplay/passes/stridedmeta"
	"mlirplay/passes/tollvm"
	"mlirplay/passes/tosalower"
	"mlirplay/passes/tospirv"
)

// Passes is the registry, grouped by package.
var Passes = passes.Registry{
	&bufferize.EliminateEmpty,
	&bufferize.EmptyToAlloc,
	&bufferize.OneShot,
	&bufferopt.DropEquivalent,
	&bufferopt.Hoist,
	&bufferopt.HoistLoops,
	&bufferopt.OutParams,
	&bufferopt.ToStack,
	&cleanup.CSE,
	&cleanup.Canonicalize,
	&cleanup.ReconcileCasts,
	&cleanup.StripDebugInfo,
	&cleanup.SymbolDCE,
	&cleanup.SymbolPrivatize,
	&gputarget.AttachNVVM,
	&gputarget.ToBinary,
	&inline.Pass,
	&licm.Pass,
	&linalgloops.Affine,
	&linalgloops.Loops,
	&linalgloops.Parallel,
	&loweraffine.ExpandIndexOps,
	&loweraffine.Pass,
	&mathtolibm.Pass,
	&memslot.Mem2Reg,
	&memslot.SROA,
	&scftocf.Pass,
	&stridedmeta.Pass,
	&tollvm.All,
	&tollvm.Arith,
	&tollvm.CF,
	&tollvm.Complex,
	&tollvm.Func,
	&tollvm.Index,
	&tollvm.Math,
	&tollvm.MemRef,
	&tollvm.RequestCWrappers,
	&tollvm.UB,
	&tosalower.Arith,
	&tosalower.Linalg,
	&tosalower.Named,
	&tosalower.SCF,
	&tosalower.Tensor,
	&tospirv.Tensor,
}
