package triage

import (
	"slices"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/triage/report"
	"mlirplay/triage/upgrade"
)

// compile makes the stages. module is nil if the input could not be read; the
// pipeline is checked all the same.
func (j *job) compile(module *ir.Op) {
	command := report.ParseCommand(j.input.Pipeline)
	j.listRepairs(command.Repairs)
	j.Entry = command.Entry
	opts, repairs := upgrade.Passes(command.Opts)
	failure := j.makeStages(module, opts)
	isOld := len(repairs) > 0 || j.upgrade != nil || command.OldRunner
	if isOld && module != nil {
		last := j.Stages[j.LastStage()].module
		complete, added := upgrade.Complete(opts, func(dialect string) bool { return failure == nil && usesDialect(last, dialect) })
		if len(added) > 0 {
			opts, repairs = complete, append(repairs, added...)
			failure = j.makeStages(module, opts)
		}
	}
	if failure != nil {
		j.add(*failure)
	}
	j.listRepairs(repairs)
	command.Opts, command.OldRunner = opts, false
	j.Command, j.Upgraded = command.String(), j.Upgraded || len(repairs) > 0
}

// makeStages returns what stopped the pipeline, if anything did.
func (j *job) makeStages(module *ir.Op, opts [][]string) (failure *Finding) {
	j.Stages = []*Stage{{Name: "input", Status: Failed}}
	if module != nil {
		j.Stages[0].hold(module, Done)
	}
	passes, pipeline, err := j.Compiler.Plan(opts)
	if j.Pipeline = pipeline; err != nil {
		j.Pipeline = (&report.Command{Opts: opts}).String()
		return new(j.finding(err, InvalidPipeline, 0))
	}
	for i, pass := range passes {
		before, stage := j.Stages[i].module, &Stage{Name: pass.Name, Pipeline: pass.Pipeline, Status: NotReached}
		j.Stages = append(j.Stages, stage)
		if before == nil {
			continue
		}
		j.Progress("Running " + pass.Name)
		if err := stage.make(before, pass); err != nil {
			failure = new(j.finding(err, InvalidPipeline, i+1))
		}
	}
	return failure
}

func (s *Stage) make(before *ir.Op, pass Pass) (err error) {
	defer diag.Catch(&err)
	s.Status = Failed
	after := before.Clone(nil)
	ir.MarkOrigins(after)
	switch after, err = pass.Run(after); {
	case err != nil && diag.From(err).Kind == diag.Unsupported:
		s.Status = PassMissing
	case err != nil:
	case sameIR(before, after):
		s.hold(before, Unchanged)
	default:
		s.hold(after, Done)
	}
	return err
}

func (s *Stage) hold(module *ir.Op, status Status) {
	s.module, s.Status = module, status
	for range module.PreOrder() {
		s.Ops++
	}
}

func usesDialect(module *ir.Op, dialect string) bool {
	for op := range module.PreOrder() {
		if ir.DialectOf(op.Name()) == dialect {
			return true
		}
	}
	return false
}

// sameIR reports whether two modules print alike, without printing them.
func sameIR(a, b *ir.Op) bool {
	values, blocks := ir.Number(a)
	otherValues, otherBlocks := ir.Number(b)
	return values == otherValues && blocks == otherBlocks && sameOp(a, b)
}

func sameOp(a, b *ir.Op) bool {
	return a.Name() == b.Name() && slices.Equal(a.Props(), b.Props()) &&
		a.Discardable() == b.Discardable() && a.OpaqueProps() == b.OpaqueProps() &&
		slices.EqualFunc(a.Operands(), b.Operands(), sameValue) && slices.EqualFunc(a.Results(), b.Results(), sameValue) &&
		slices.EqualFunc(a.Successors(), b.Successors(), func(a, b *ir.Block) bool { return a.ID == b.ID }) &&
		slices.EqualFunc(a.Regions(), b.Regions(), sameRegion)
}

func sameValue(a, b *ir.Value) bool { return a.ID == b.ID && a.Type() == b.Type() }

func sameRegion(a, b *ir.Region) bool {
	x, y := a.Entry(), b.Entry()
	for ; x != nil && y != nil; x, y = x.Next(), y.Next() {
		p, q := x.First(), y.First()
		for p != nil && q != nil && sameOp(p, q) {
			p, q = p.Next(), q.Next()
		}
		if p != nil || q != nil || !slices.EqualFunc(x.Args(), y.Args(), sameValue) {
			return false
		}
	}
	return x == nil && y == nil
}
