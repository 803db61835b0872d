// Package all lists the passes that mlirplay has.
package all

import (
	"mlirplay/passes"
	"mlirplay/passes/cleanup"
	"mlirplay/passes/scftocf"
)

// Passes is the registry, grouped by package.
var Passes = passes.Registry{
	&cleanup.Canonicalize,
	&cleanup.CSE,
	&cleanup.ReconcileCasts,
	&cleanup.StripDebugInfo,
	&cleanup.SymbolDCE,
	&cleanup.SymbolPrivatize,
	&scftocf.Pass,
}
