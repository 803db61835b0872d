package triage

import (
	"slices"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/triage/repair"
	"mlirplay/triage/report"
	"mlirplay/triage/upgrade"
)

// compile makes the input's stage and the pipeline's. module is nil if the input
// could not be read; the pipeline is checked all the same.
func (j *job) compile(module *ir.Op) {
	j.start(module)
	command := report.ParseCommand(j.input.Pipeline)
	j.listRepairs(command.Repairs)
	j.Entry = command.Entry
	j.input.takeValues(&command)
	repairs, failure := j.compileBranch(Main, &command)
	if failure != nil {
		j.add(*failure)
	}
	j.listRepairs(repairs)
	j.Command, j.Upgraded = command.String(), j.Upgraded || len(repairs) > 0
}

func (j *job) start(module *ir.Op) {
	j.Stages = []*Stage{{Name: "input", Status: Failed}}
	if module != nil {
		j.Stages[0].hold(module, Done)
	}
}

// compileOther makes the second pipeline's stages. That it stops says nothing about the first.
func (j *job) compileOther() {
	command := report.ParseCommand(j.input.Against)
	if len(command.Opts) == 0 {
		return
	}
	repairs, failure := j.compileBranch(Against, &command)
	for _, made := range repairs {
		made.Message += ", in the second pipeline"
		j.Repairs = append(j.Repairs, made)
	}
	if failure != nil && failure.Kind != InternalError && failure.Kind != UpstreamCrash {
		failure.Kind, failure.Message = Note, "the second pipeline does not finish: "+failure.Message
	}
	if failure != nil {
		j.add(*failure)
	}
}

// compileBranch upgrades a command and runs it. It returns what stopped it, if anything did.
func (j *job) compileBranch(branch Branch, command *report.Command) ([]repair.Repair, *Finding) {
	earlier := len(j.Stages)
	opts, repairs := upgrade.Passes(command.Opts)
	failure := j.plan(branch, opts)
	isOld := len(repairs) > 0 || j.upgrade != nil || command.OldRunner
	if last := j.Stages[max(0, j.lastOf(branch))].module; isOld && last != nil {
		complete, added := upgrade.Complete(opts, func(dialect string) bool { return failure == nil && usesDialect(last, dialect) })
		if len(added) > 0 {
			j.Stages, opts, repairs = j.Stages[:earlier], complete, append(repairs, added...)
			failure = j.plan(branch, opts)
		}
	}
	command.Opts, command.OldRunner = opts, false
	return repairs, failure
}

func (j *job) plan(branch Branch, opts [][]string) *Finding {
	passes, pipeline, err := j.engine.Compiler.Plan(opts)
	if err != nil {
		pipeline = (&report.Command{Opts: opts}).String()
	}
	if branch == Main {
		j.Pipeline = pipeline
	}
	if err != nil {
		return new(j.finding(err, InvalidPipeline, 0))
	}
	return j.runPasses(branch, passes)
}

func (j *job) runPasses(branch Branch, passes []Pass) (failure *Finding) {
	for _, pass := range passes {
		stage := j.appendStage(branch, pass)
		before := j.Stages[stage.From].module
		if before == nil {
			continue
		}
		j.Progress("Running " + pass.Name)
		if err := stage.make(before, pass); err != nil {
			failure = new(j.finding(err, InvalidPipeline, len(j.Stages)-1))
		}
	}
	return failure
}

func (j *job) appendStage(branch Branch, pass Pass) *Stage {
	stage := &Stage{Name: pass.Name, Pipeline: pass.Pipeline, Branch: branch, Status: NotReached, pass: pass}
	if last := len(j.Stages) - 1; j.Stages[last].Branch == branch {
		stage.From = last
	}
	j.Stages = append(j.Stages, stage)
	return stage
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
	s.module, s.Status, s.Ops = module, status, countOps(module)
}

func countOps(module *ir.Op) (n int) {
	for range module.PreOrder() {
		n++
	}
	return n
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
