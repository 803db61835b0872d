package ir

import (
	"slices"

	"mlirplay/core/diag"
)

// Hooks for verification, in the order in which they run. Each may rely on
// the ones before it.
var (
	// TableHook checks what the op table states: counts, constraints and traits.
	TableHook = NewHook[func(*Op) error]()
	// VerifyHook checks the rest of an op's own rules. The ops inside it have
	// not been checked yet.
	VerifyHook = NewHook[func(*Op) error]()
	// DiscardableHook, set on a dialect, checks an attribute whose name has the
	// dialect's prefix, on any op.
	DiscardableHook = NewHook[func(*Op, Named) error]()
	// VerifyRegionsHook runs once the ops inside an op are known to be valid.
	VerifyRegionsHook = NewHook[func(*Op) error]()
)

// Verify returns the first fault in root or the ops within it.
func Verify(root *Op) (err error) {
	defer diag.Catch(&err)
	return (&verifier{root: root}).run()
}

// verifier checks one op, and has another check each isolated op within it.
type verifier struct {
	root *Op
	// users lists the ops that refer to symbols, until the table around them is
	// checked. That spares the table a walk over all that it holds.
	users []*Op
	// place is where users belong in the outer verifier's.
	place int
}

func (v *verifier) run() error {
	if err := v.op(v.root); err != nil {
		return err
	}
	return verifyOperands(v.root, v.root, &Dominance{})
}

// runAll runs inner verifiers, and takes over their users.
func (v *verifier) runAll(inner []*verifier) error {
	if err := Parallel(inner, (*verifier).run); err != nil {
		return err
	}
	start := inner[0].place
	own := slices.Clone(v.users[start:])
	v.users = v.users[:start]
	for _, each := range inner {
		earlier := each.place - start
		v.users = append(append(v.users, own[:earlier]...), each.users...)
		own, start = own[earlier:], each.place
	}
	v.users = append(v.users, own...)
	return nil
}

func (v *verifier) op(op *Op) error {
	if err := verifyOwnRules(op); err != nil {
		return err
	}
	if SymbolUsesHook.Of(op) != nil {
		v.users = append(v.users, op)
	}
	if len(op.Regions()) == 0 {
		return nil
	}
	outerUsers := len(v.users)
	var isolated []*verifier
	for _, region := range op.flow.regions {
		for block := range region.Blocks() {
			if err := verifyBlock(block); err != nil {
				return err
			}
			for inner := block.first; inner != nil; inner = inner.next {
				if inner.Has(IsolatedFromAbove) {
					isolated = append(isolated, &verifier{root: inner, place: len(v.users)})
				} else if err := v.op(inner); err != nil {
					return err
				}
			}
			if err := verifyBlockEnd(block); err != nil {
				return err
			}
		}
	}
	if len(isolated) > 0 {
		if err := v.runAll(isolated); err != nil {
			return err
		}
	}
	return v.contents(op, outerUsers)
}

func verifyOwnRules(op *Op) error {
	for i := 0; i < len(op.extra.Elems()); i += 2 {
		attr := Named{op.extra.elems[i].text, op.extra.elems[i+1]}
		if prefix := DialectOf(attr.Name); prefix != attr.Name && LookupDialect(prefix) != nil {
			if check := DiscardableHook.For(LookupDialect(prefix)); check != nil {
				if err := check(op, attr); err != nil {
					return err
				}
			}
		}
	}
	if err := runCheck(TableHook, op); err != nil {
		return err
	}
	if err := runCheck(VerifyHook, op); err != nil || op.flow == nil {
		return err
	}
	if branch := BranchHook.Of(op); branch != nil {
		return verifyBranch(op, branch)
	}
	return nil
}

func runCheck(hook Hook[func(*Op) error], op *Op) error {
	if check := hook.Of(op); check != nil {
		return check(op)
	}
	return nil
}

func (v *verifier) contents(op *Op, outerUsers int) error {
	if name := op.Def.Terminator; name != "" {
		for _, region := range op.flow.regions {
			if block := region.first; block != nil && block.last != nil && !block.last.Is(name) {
				return op.Errorf("needs its region to end in '%s', but it ends in '%s'", name, block.last.Name())
			}
		}
	}
	if op.Has(SymbolTable) {
		if err := verifySymbolTable(op, v.users[outerUsers:]); err != nil {
			return err
		}
		v.users = v.users[:outerUsers]
	}
	return runCheck(VerifyRegionsHook, op)
}

func verifyBlock(block *Block) error {
	parent := block.Parent()
	if block.prev == nil && len(block.branches) > 0 {
		return parent.Errorf("has a branch to the entry block of its region")
	}
	for op := block.first; op != nil; op = op.next {
		if op.next != nil && (op.Has(Terminator) || len(op.Successors()) > 0) {
			return op.Errorf("must be the last op in its block")
		}
		for _, successor := range op.Successors() {
			if successor.region != block.region {
				return op.Errorf("branches to a block of another region")
			}
		}
	}
	if block.last == nil && block.needsTerminator() {
		return parent.Errorf("has an empty block, but every block must end in a terminator")
	}
	return nil
}

func (b *Block) needsTerminator() bool {
	return !b.region.HasOneBlock() || !b.Parent().Has(NoTerminator) && b.Parent().IsDefined()
}

func verifyBlockEnd(block *Block) error {
	if block.needsTerminator() && block.last.IsDefined() && !block.last.Has(Terminator) {
		return block.last.Errorf("ends its block, but is not a terminator")
	}
	return nil
}

// verifyOperands checks that the ops within parent can see their operands.
// It leaves out isolated ops, which Verify has been through.
func verifyOperands(root, parent *Op, dominance *Dominance) error {
	for _, region := range parent.Regions() {
		for block := range region.Blocks() {
			reachable := dominance.IsReachable(block)
			for op := block.first; op != nil; op = op.next {
				for i, v := range op.operands {
					if v.Block() != block && root.Has(IsolatedFromAbove) && !root.Contains(v.Block().Parent()) {
						return op.Errorf("uses a value from outside '%s', which is isolated from above", root.Name())
					}
					if reachable && !dominance.Available(v, op) {
						return op.Errorf("uses operand #%d where it may not be defined yet", i).
							Notef(v.Loc().Pos, "it is defined here")
					}
				}
				if op.flow != nil && !op.Has(IsolatedFromAbove) {
					if err := verifyOperands(root, op, dominance); err != nil {
						return err
					}
				}
			}
		}
	}
	return nil
}
