package affine

import (
	"math/rand/v2"
	"slices"
	"testing"
)

var d0, d1, s0 = Dim(0), Dim(1), Symbol(0)

func TestBuildingSimplifiesAsMLIRDoes(t *testing.T) {
	for want, e := range map[string]*Expr{
		"d0 + d1 + 2":             Add(Add(Const(2), d1), d0),
		"d0 * 5":                  Add(Mul(d0, Const(2)), Mul(Const(3), d0)),
		"d0 + d1 - d1":            Sub(Add(d0, d1), d1),
		"(d0 * s0) * 2":           Mul(Mul(d0, Const(2)), s0),
		"d0 mod s0":               Sub(d0, Mul(FloorDiv(d0, s0), s0)),
		"d0 * 2 + d1 floordiv 2":  FloorDiv(Add(Mul(d0, Const(4)), d1), Const(2)),
		"d1 mod 2":                Mod(Add(Mul(d0, Const(4)), d1), Const(2)),
		"d0 - (d1 + s0) * 2":      Sub(d0, Mul(Add(d1, s0), Const(2))),
		"-(d0 + d1)":              Neg(Add(d0, d1)),
		"-3":                      CeilDiv(Const(-7), Const(2)),
		"7 floordiv 0":            FloorDiv(Const(7), Const(0)),
		"9223372036854775807 + 1": Add(Const(1<<63-1), Const(1)),
	} {
		if got := e.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSimplifyGathersTerms(t *testing.T) {
	for want, e := range map[string]*Expr{
		"d0":                  Sub(Add(d0, d1), d1),
		"d0 * 3 + 6":          Mul(Add(d0, Const(2)), Const(3)),
		"(d0 + d1) ceildiv 2": CeilDiv(Mul(Add(d0, d1), Const(2)), Const(4)),
		"d1":                  FloorDiv(Mul(d1, s0), s0),
	} {
		if got := e.Simplify(2, 1).String(); got != want {
			t.Errorf("%v became %s, want %s", e, got, want)
		}
	}
}

// randomExpr returns an expression over three dimensions and two symbols, as
// it would be built, and as the bare tree that was asked for.
func randomExpr(r *rand.Rand, depth int, semi bool) (built, bare *Expr) {
	if depth == 0 || r.IntN(6) == 0 {
		leaf := []*Expr{Dim(r.IntN(3)), Dim(r.IntN(3)), Symbol(r.IntN(2)), Const(r.Int64N(13) - 4)}[r.IntN(4)]
		return leaf, leaf
	}
	kind := Kind(max(r.IntN(8)-3, 0))
	lhs, bareLHS := randomExpr(r, depth-1, semi)
	rhs := Const(1 + r.Int64N(8))
	switch {
	case kind == KindAdd:
		rhs, bareRHS := randomExpr(r, depth-1, semi)
		return Add(lhs, rhs), node(kind, bareLHS, bareRHS)
	case semi && r.IntN(2) == 0:
		rhs = Symbol(r.IntN(2))
	case kind == KindMul:
		rhs = Const(r.Int64N(13) - 4)
	}
	return Binary(kind, lhs, rhs), node(kind, bareLHS, rhs)
}

func TestSimplifyingKeepsValues(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 5000 {
		built, bare := randomExpr(r, 4, i%2 == 0)
		dims, symbols := []int64{r.Int64N(41) - 20, r.Int64N(41) - 20, r.Int64N(41) - 20}, []int64{1 + r.Int64N(9), 1 + r.Int64N(9)}
		want, _ := bare.Eval(dims, symbols)
		for _, e := range []*Expr{built, built.Simplify(3, 2)} {
			if got, ok := e.Eval(dims, symbols); !ok || got != want {
				t.Fatalf("%v became %v: at %v%v that is %d, not %d", bare, e, dims, symbols, got, want)
			}
		}
	}
}

func TestMaps(t *testing.T) {
	rotate := Permutation([]int64{1, 2, 0})
	if !rotate.IsPermutation() || rotate.IsIdentity() || !rotate.Inverse().Compose(rotate).IsIdentity() {
		t.Errorf("%v and its inverse %v do not cancel", rotate, rotate.Inverse())
	}
	if minor := MinorIdentity(3, 2); minor.IsPermutation() || !minor.IsProjectedPermutation() || minor.Inverse() != nil {
		t.Errorf("%v is misjudged", minor)
	}
	composed := NewMap(1, 1, Add(d0, s0)).Compose(NewMap(2, 1, Mul(d1, s0)))
	if got, want := composed.String(), "(d0, d1)[s0, s1] -> (d1 * s1 + s0)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, _ := composed.Eval([]int64{0, 2, 3, 5}); !slices.Equal(got, []int64{13}) {
		t.Errorf("got %v, want [13]", got)
	}
}

func TestSet(t *testing.T) {
	set := &Set{1, 1, []*Expr{Sub(d0, s0), Mod(d0, Const(2))}, []bool{false, true}}
	if got, want := set.String(), "(d0)[s0] : (d0 - s0 >= 0, d0 mod 2 == 0)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if !set.Holds([]int64{3, 0}) || set.Holds([]int64{3, 1}) || set.Holds([]int64{-1, 0}) {
		t.Error("Holds misjudges a point")
	}
}
