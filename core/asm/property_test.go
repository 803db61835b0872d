package asm_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mlirplay/core/asm"
	"mlirplay/core/diag"
	"mlirplay/core/ir"
)

// checkText requires that a text is either refused as the user's fault, or is
// the same IR after it has been printed and read back, in each form. It
// reports whether the text was valid.
func checkText(t *testing.T, text string) bool {
	t.Helper()
	file, err := parse(text)
	if err == nil {
		err = ir.Verify(file.Module)
	}
	if err != nil {
		if fault := diag.From(err); fault.Kind == diag.Internal {
			t.Fatalf("%s\nfrom:\n%s", fault.Render(nil), text)
		}
		return false
	}
	for _, o := range []asm.PrintOptions{{}, {Generic: true}, {DebugInfo: true}, {LocalScope: true}} {
		first := show(file, o)
		if second := show(mustParse(t, first), o); second != first {
			t.Fatalf("with %+v this text:\n%s\nwas read back as:\n%s", o, first, second)
		}
	}
	return true
}

func TestEveryFormReadsBackAsTheSameIR(t *testing.T) {
	if !checkText(t, sample) {
		t.Fatal("the sample is not valid")
	}
	file := mustParse(t, sample)
	if got, want := show(mustParse(t, show(file, asm.PrintOptions{Generic: true})), asm.PrintOptions{}), show(file, asm.PrintOptions{}); got != want {
		t.Errorf("through the generic form:\n%s\nwant:\n%s", got, want)
	}
}

var token = regexp.MustCompile(`"[^"\n]*"|[%^#!@]?[\w.]+|\s+|.`)

// mutate drops a token, repeats one, or swaps one for another that starts alike.
func mutate(random *rand.Rand, tokens []string) []string {
	i, other := random.IntN(len(tokens)), tokens[random.IntN(len(tokens))]
	switch random.IntN(4) {
	case 0:
		return slices.Delete(tokens, i, min(len(tokens), i+1+random.IntN(4)))
	case 1:
		return slices.Insert(tokens, i, other)
	}
	for other[0]>>3 != tokens[i][0]>>3 {
		other = tokens[random.IntN(len(tokens))]
	}
	tokens[i] = other
	return tokens
}

func TestMutatedTextsAreRefusedOrReadBack(t *testing.T) {
	const rounds = 1500
	random, valid := rand.New(rand.NewPCG(1, 2)), 0
	for _, text := range []string{sample, show(mustParse(t, sample), asm.PrintOptions{Generic: true})} {
		tokens := token.FindAllString(text, -1)
		for range rounds {
			if checkText(t, strings.Join(mutate(random, slices.Clone(tokens)), "")) {
				valid++
			}
		}
	}
	if valid < rounds/10 {
		t.Errorf("only %d mutants were valid, which says little about printing", valid)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add(show(mustParse(f, sample), asm.PrintOptions{Generic: true}))
	for line := range strings.Lines(sample) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, text string) { checkText(t, text) })
}
