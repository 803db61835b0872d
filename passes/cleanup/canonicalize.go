// Package cleanup owns the passes that tidy IR of any dialect.
package cleanup

import (
	"slices"

	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// Canonicalize applies every op's folder and canonicalisation patterns.
var Canonicalize = passes.Def{Name: "canonicalize", New: func() passes.Pass { return &canonicalize{} }}

type canonicalize struct {
	disabled, enabled          []string
	maxIterations, maxRewrites int64
	regions                    string
	testConvergence, topDown   bool
}

func (c *canonicalize) Options(o *passes.Options) {
	o.Strings(&c.disabled, "disable-patterns")
	o.Strings(&c.enabled, "enable-patterns")
	o.Int(&c.maxIterations, "max-iterations", 10)
	o.Int(&c.maxRewrites, "max-num-rewrites", rewrite.NoLimit)
	o.Enum(&c.regions, "region-simplify", "normal", "disabled normal aggressive")
	o.Bool(&c.testConvergence, "test-convergence", false)
	o.Bool(&c.topDown, "top-down", true)
}

func (c *canonicalize) Run(rw *rewrite.Rewriter, op *ir.Op) error {
	config := rewrite.Greedy{
		Canonical: true, Local: true, TopDown: c.topDown,
		MaxIterations: int(c.maxIterations), MaxRewrites: int(c.maxRewrites),
	}
	switch c.regions {
	case "normal":
		config.Regions = rewrite.Normal
	case "disabled":
		config.Regions = rewrite.Disabled
	}
	if len(c.disabled)+len(c.enabled) > 0 {
		config.Allow = c.allows
	}
	converged := c.maxIterations != 0 && c.maxIterations >= rewrite.NoLimit && rw.Greedy(op, config)
	if c.testConvergence && !converged {
		return op.Errorf("is still changing after %d iterations", c.maxIterations)
	}
	return nil
}

// allows goes by our own pattern names; MLIR's are those of C++ classes.
func (c *canonicalize) allows(p *rewrite.Pattern) bool {
	return !slices.Contains(c.disabled, p.Name) && (len(c.enabled) == 0 || slices.Contains(c.enabled, p.Name))
}
