package passes

import (
	"slices"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// RunOptions say how a pipeline runs. If any of the functions is set, or
// Serial, ops are visited one at a time and in order.
type RunOptions struct {
	// Before and After are called around each pass, with the op that it runs on.
	Before, After func(pass *Instance, op *ir.Op)
	// Listener is told of each change that a pass makes.
	Listener func(rewrite.Event)
	Serial   bool
	// SkipVerify verifies once at the end, rather than after each pass.
	SkipVerify bool
}

func (o *RunOptions) serial() bool {
	return o.Serial || o.Before != nil || o.After != nil || o.Listener != nil
}

// Run runs p on root, which must be valid. After an error root is unusable,
// unless the error is an Instance's Missing.
func (p *Pipeline) Run(root *ir.Op, options RunOptions) error {
	if p.Anchor != anyOp && !root.Is(p.Anchor) {
		return diag.Errorf(0, "the pipeline is for '%s', but the input is a '%s'", p.Anchor, root.Name()).
			Notef(0, "write --pass-pipeline='%s(%s)'", root.Name(), p)
	}
	if err := p.run(root, &options); err != nil || !options.SkipVerify {
		return err
	}
	return ir.Verify(root)
}

func (p *Pipeline) run(op *ir.Op, options *RunOptions) error {
	for _, item := range p.Items {
		var err error
		if item.Pass != nil {
			err = item.Pass.runOn(op, options)
		} else {
			err = item.Nested.runWithin(op, options)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *Pipeline) runWithin(parent *ir.Op, options *RunOptions) error {
	var ops []*ir.Op
	for op := range parent.Children() {
		if !p.accepts(op) {
			continue
		}
		if !op.Has(ir.IsolatedFromAbove) && len(p.Items) > 0 {
			return op.Errorf("is not isolated from above, so no pass can run on it")
		}
		ops = append(ops, op)
	}
	for _, item := range p.Items {
		if item.Pass != nil && item.Pass.Survey != nil {
			defer item.Pass.Survey(parent)()
		}
	}
	if !options.serial() {
		return ir.Parallel(ops, func(op *ir.Op) error { return p.run(op, options) })
	}
	for _, op := range ops {
		if err := p.run(op, options); err != nil {
			return err
		}
	}
	return nil
}

func (p *Pipeline) accepts(op *ir.Op) bool {
	if p.Anchor != anyOp {
		return op.Is(p.Anchor)
	}
	return op.Has(ir.IsolatedFromAbove) &&
		!slices.ContainsFunc(p.Items, func(item Item) bool { return item.Pass != nil && !item.Pass.runsOn(op.Def) })
}

func (p *Instance) runOn(op *ir.Op, options *RunOptions) error {
	if !p.runsOn(op.Def) {
		return p.misplaced(op.Name())
	}
	if p.Missing != nil {
		return p.Missing
	}
	if options.Before != nil {
		options.Before(p, op)
	}
	if err := p.guarded(rewrite.New(options.Listener), op); err != nil {
		return diag.From(err).Notef(0, "while running the pass '%s'", p.Name)
	}
	if !options.SkipVerify {
		if err := ir.Verify(op); err != nil {
			return p.blame(diag.From(err))
		}
	}
	if options.After != nil {
		options.After(p, op)
	}
	return nil
}

func (p *Instance) guarded(rw *rewrite.Rewriter, op *ir.Op) (err error) {
	defer diag.Catch(&err)
	return p.run(rw, op)
}

// blame explains a fault that the verifier found after the pass.
func (p *Instance) blame(err *diag.Error) error {
	if p.Fragile || err.Kind != diag.Invalid {
		return err.Notef(0, "the IR was valid until the pass '%s' ran", p.Name)
	}
	err.Kind = diag.Internal
	return err.Notef(0, "this is a bug in mlirplay: the pass '%s' made invalid IR", p.Name)
}
