package diag

import (
	"slices"
	"strings"
	"testing"
)

func TestRenderShowsPlaceLineAndCaret(t *testing.T) {
	src := NewSource("a.mlir", "first\r\n\tsecond \x1b[0m\r\n")
	got := Errorf(At(9), "expected %d", 1).Notef(0, "try again").Render(src)
	want := "a.mlir:2:3: error: expected 1\n\tsecond \uFFFD[0m\n\t ^\nnote: try again\n"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRenderCutsLongLines(t *testing.T) {
	src := NewSource("a", strings.Repeat("x", 1e6))
	if got := Errorf(At(5e5), "here").Render(src); len(got) > 500 {
		t.Errorf("rendered %d bytes", len(got))
	}
}

func TestLineColAtEnd(t *testing.T) {
	if line, col := NewSource("a", "x\n").LineCol(At(2)); line != 2 || col != 1 {
		t.Errorf("got %d:%d, want 2:1", line, col)
	}
}

func TestDidYouMean(t *testing.T) {
	names := slices.Values([]string{"canonicalize", "cse", "sroa"})
	for word, want := range map[string]string{"canonicalise": "; did you mean 'canonicalize'?", "inline": ""} {
		if got := DidYouMean(word, names); got != want {
			t.Errorf("%s: got %q, want %q", word, got, want)
		}
	}
}

func TestCatchTellsErrorsFromBugs(t *testing.T) {
	kindOf := func(cause any) Kind {
		return From(func() (err error) {
			defer Catch(&err)
			panic(cause)
		}()).Kind
	}
	if got := kindOf(New(Limit, 0, "too deep")); got != Limit {
		t.Errorf("an *Error became kind %d", got)
	}
	if got := kindOf("index out of range"); got != Internal {
		t.Errorf("a stray panic became kind %d", got)
	}
}
