package affine

import (
	"math"
	"math/rand/v2"
	"testing"
)

const side = 4

// randomSystem returns some constraints on three variables from -side to side, and the points that meet them.
func randomSystem(random *rand.Rand) (s *System, vars []Row, constraints *Set, points [][]int64) {
	s, constraints = &System{}, &Set{Dims: 3}
	for range 3 {
		v := s.Var()
		s.AtMost(Number(-side), v)
		s.AtMost(v, Number(side))
		vars = append(vars, v)
	}
	for range 1 + random.IntN(3) {
		e := Const(random.Int64N(13) - 6)
		for i := range vars {
			e = Add(e, Mul(Dim(i), Const(random.Int64N(7)-3)))
			if random.IntN(6) == 0 {
				e = Binary(KindMod+Kind(random.IntN(3)), e, Const(2+random.Int64N(3)))
			}
		}
		constraints.Constraints, constraints.IsEq = append(constraints.Constraints, e), append(constraints.IsEq, random.IntN(3) == 0)
	}
	for i := range int64((2*side + 1) * (2*side + 1) * (2*side + 1)) {
		point := []int64{i%(2*side+1) - side, i/(2*side+1)%(2*side+1) - side, i/(2*side+1)/(2*side+1) - side}
		if values, _ := constraints.Map().Eval(point); constraints.Holds(values) {
			points = append(points, point)
		}
	}
	return s, vars, constraints, points
}

func impose(s *System, set *Set, vars []Row) {
	for i, e := range set.Constraints {
		if r := s.Flatten(e, vars, nil); set.IsEq[i] {
			s.Equal(r, Number(0))
		} else {
			s.AtMost(Number(0), r)
		}
	}
}

func TestSystemAgreesWithEnumeration(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	empty, proved := 0, 0
	for range 600 {
		s, vars, set, points := randomSystem(random)
		impose(s, set, vars)
		if len(points) == 0 {
			if empty++; s.IsEmpty() {
				proved++
			}
			continue
		}
		known := make([]*Expr, s.Variables()+1)
		known[1] = Dim(0)
		least, most := s.Range(vars[1])
		start, length := s.Window(vars[1], known)
		lower, upper := s.Bounds(vars[1], known)
		simple := set.Simplify()
		for _, p := range points {
			at := func(e *Expr) int64 { value, _ := e.Eval(p, nil); return value }
			values, _ := simple.Map().Eval(p)
			wrong := s.IsEmpty() || p[1] < least || p[1] > most || start != nil && (p[1] < at(start) || p[1] >= at(start)+length) || !simple.Holds(values)
			for _, e := range lower {
				wrong = wrong || p[1] < at(e)
			}
			for _, e := range upper {
				wrong = wrong || p[1] > at(e)
			}
			if wrong {
				t.Fatalf("%v loses the point %v", set, p)
			}
		}
	}
	if proved < empty*8/10 {
		t.Errorf("only %d of %d empty sets are found empty", proved, empty)
	}
}

func TestAlwaysNeedsAPointForEachValue(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	covered, proved := 0, 0
	for range 600 {
		_, _, set, points := randomSystem(random)
		firsts := map[int64]bool{}
		for _, p := range points {
			firsts[p[0]] = true
		}
		var s System
		bounded := func() Row {
			v := s.Var()
			s.AtMost(Number(-side), v)
			s.AtMost(v, Number(side))
			return v
		}
		x := bounded()
		always := s.Always(func() { impose(&s, set, []Row{x, bounded(), bounded()}) })
		if len(firsts) == 2*side+1 {
			covered++
		} else if always {
			t.Fatalf("%v has no point for some first coordinate", set)
		}
		if always {
			proved++
		}
	}
	if proved < covered/2 {
		t.Errorf("only %d of %d are proved", proved, covered)
	}
}

func TestOverflowProvesNothing(t *testing.T) {
	var s System
	x, y := s.Var(), s.Var()
	s.AtMost(Number(1), x)
	s.AtMost(Number(0).Plus(x, math.MaxInt64/3).Plus(y, 2), Number(0).Plus(y, math.MaxInt64/5))
	s.AtMost(Number(0).Plus(y, 7), Number(0).Plus(x, math.MaxInt64/7))
	if least, most := s.Range(y); s.IsEmpty() || least > 2 || most < 2 {
		t.Errorf("the point (1, 2) is lost: y is from %d to %d", least, most)
	}
}
