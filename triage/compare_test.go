package triage

import (
	"strings"
	"testing"
)

func TestCompareOutputs(t *testing.T) {
	const header = "Unranked Memref base@ = 0x10 rank = 1 offset = 0 sizes = [2] strides = [1] data = \n"
	moved := strings.NewReplacer("0x10", "0xbeef", "offset = 0", "offset = 3", "[1]", "[4]").Replace(header)
	for _, c := range []struct {
		before, after string
		want          RunStatus
		says          string
	}{
		{header + "[1,  2]", moved + "[1, 2]", Same, ""},
		{header + "[1, 2]", header + "[1, 3]", Differs, "prints 3 where it used to print 2, on line 2"},
		{header, strings.Replace(header, "[2]", "[3]", 1), Differs, "prints 3"},
		{"1000001", "1000002", Differs, "1000002"},
		{"( 1, nan )", "( 1, -nan )", Same, ""},
		{"3", "3.00001", Close, "3.3e-06"},
		{"0", "-0", Close, ""},
		{"5 0", "5 1e-07", Close, ""},
		{"1e-09", "2e-09", Differs, ""},
		{"1.5", "1.6", Differs, ""},
		{"1.5", "nan", Differs, ""},
		{"inf", "1e+38", Differs, ""},
		{"1\n2", "1", Differs, "no longer prints 2"},
		{"1", "1\n2", Differs, "goes on to print 2"},
	} {
		got, message := compareOutputs(c.before, c.after, func() float64 { return 1e-4 })
		if got != c.want || !strings.Contains(message, c.says) {
			t.Errorf("%q, then %q: got %s, %q", c.before, c.after, got, message)
		}
	}
}
