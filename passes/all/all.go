// Package all lists the passes that mlirplay has.
package all

import (
	"mlirplay/passes"
	"mlirplay/passes/cleanup"
)

// Passes is the registry, grouped by package.
var Passes = passes.Registry{
	&cleanup.Canonicalize,
	&cleanup.ReconcileCasts,
}
