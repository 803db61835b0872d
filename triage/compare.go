package triage

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// printed is a word or number of a program's output.
type printed struct {
	text string
	line int
}

// words splits output, and leaves out what only says where a buffer lies: its
// address, offset and strides.
func words(output string) []printed {
	var all []printed
	number := 0
	for line := range strings.Lines(output) {
		number++
		line = without(without(without(line, "base@ = ", " "), " offset = ", " "), " strides = [", "]")
		for text := range strings.FieldsFuncSeq(line, func(c rune) bool { return strings.ContainsRune(" \t\n,[]()<>", c) }) {
			all = append(all, printed{text, number})
		}
	}
	return all
}

// without removes from text the first stretch from start up to end.
func without(text, start, end string) string {
	before, rest, found := strings.Cut(text, start)
	if !found {
		return text
	}
	_, after, _ := strings.Cut(rest, end)
	return before + " " + after
}

// compareOutputs describes a difference in words that go on from the function's name.
func compareOutputs(before, after string, tolerance func() float64) (RunStatus, string) {
	if before == after {
		return Same, ""
	}
	was, is := words(before), words(after)
	allowed, floor := tolerance(), min(1, largestFinite(was))
	worst, worstAt := -1.0, 0
	for i := range min(len(was), len(is)) {
		if was[i].text == is[i].text || isNaN(was[i].text) && isNaN(is[i].text) {
			continue
		}
		// Written so that NaN, for words that are not both floats, fails.
		size := relativeDifference(was[i].text, is[i].text, floor)
		if !(size <= allowed) {
			return Differs, fmt.Sprintf("prints %s where it used to print %s, on line %d of its output", is[i].text, was[i].text, is[i].line)
		}
		if size > worst {
			worst, worstAt = size, i
		}
	}
	switch {
	case len(was) > len(is):
		return Differs, fmt.Sprintf("no longer prints %s, from line %d of its output", was[len(is)].text, was[len(is)].line)
	case len(was) < len(is):
		return Differs, fmt.Sprintf("goes on to print %s, on line %d of its output", is[len(was)].text, is[len(was)].line)
	case worst >= 0:
		return Close, fmt.Sprintf("prints floats that differ by up to %.1e of their size (%s for %s), as rounding may", worst, is[worstAt].text, was[worstAt].text)
	}
	return Same, ""
}

func isNaN(text string) bool { return strings.TrimPrefix(text, "-") == "nan" }

func largestFinite(all []printed) float64 {
	largest := math.SmallestNonzeroFloat64
	for _, word := range all {
		if value, err := strconv.ParseFloat(word.text, 64); err == nil && math.Abs(value) > largest && !math.IsInf(value, 0) {
			largest = math.Abs(value)
		}
	}
	return largest
}

// relativeDifference is NaN unless both are numbers and one is spelt as only a
// float is. Sums that cancel leave tiny values, which are measured against floor.
func relativeDifference(a, b string, floor float64) float64 {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	if zeros := x == 0 && y == 0; errX != nil || errY != nil || !zeros && !strings.ContainsAny(a+b, ".e") {
		return math.NaN()
	}
	return math.Abs(x-y) / max(math.Abs(x), math.Abs(y), floor)
}
