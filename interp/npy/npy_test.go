package npy

import (
	"slices"
	"strings"
	"testing"

	"mlirplay/core/ir"
)

func file(descr, order, shape, data string) string {
	header := "{'descr': '" + descr + "', 'fortran_order': " + order + ", 'shape': " + shape + ", }   \n"
	return magic + "\x01\x00" + string([]byte{byte(len(header)), 0}) + header + data
}

func TestRead(t *testing.T) {
	for _, c := range []struct {
		file string
		typ  *ir.Type
		want []int64
	}{
		{file("<i2", "False", "(2,)", "\x01\x01\xFF\xFF"), ir.Tensor([]int64{2}, ir.I16), []int64{257, -1}},
		{file("|i1", "True", "(2, 3)", "\x01\x04\x02\x05\x03\x06"), ir.Tensor([]int64{2, 3}, ir.I8), []int64{1, 2, 3, 4, 5, 6}},
		{file("|u1", "False", "()", "\x07"), ir.Tensor(nil, ir.IntOf(8, ir.Unsigned)), []int64{7}},
	} {
		if got, err := Read(c.file); err != nil || got.Type() != c.typ || !slices.Equal(got.Ints(), c.want) {
			t.Errorf("%q gives %v, %v", c.file, got.Ints(), err)
		}
	}
}

func TestReadNamesTheFault(t *testing.T) {
	for want, text := range map[string]string{
		"not a .npy file": "PK\x03\x04",
		"cut short":       file("<f4", "False", "(1,)", "")[:20],
		"type >f4":        file(">f4", "False", "(1,)", "abcd"),
		"needs 8 bytes":   file("<f4", "False", "(2,)", "abcd"),
		"for a size":      file("<f4", "False", "(-1,)", ""),
	} {
		if _, err := Read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
