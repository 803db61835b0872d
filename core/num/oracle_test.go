//go:build oracle

package num

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestOracleSpelling(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	var input strings.Builder
	var floats []Float
	for format := range Format(len(layouts)) {
		for i := range 3 * format.Width() * format.Width() / 4 {
			v := float64(r.IntN(2e6)>>r.IntN(20)) * math.Pow10(r.IntN(50)-30)
			x, literal := NewFloat(format, v), fmt.Sprintf("%.17e", v)
			if i%3 == 0 && format != F80 { // whose random bits may not be a number of any kind
				x = FloatFromBits(format, randomInt(r, format.Width()))
				literal = string(x.appendHex(nil))
			}
			floats = append(floats, x)
			fmt.Fprintf(&input, "\"a.b\"() {x = %s : %v} : () -> ()\n", literal, format)
		}
	}
	oracle := exec.Command("mlir-opt-22", "--allow-unregistered-dialect")
	oracle.Stdin = strings.NewReader(input.String())
	output, err := oracle.Output()
	spellings := regexp.MustCompile(`x = (\S+)`).FindAllStringSubmatch(string(output), -1)
	if err != nil || len(spellings) != len(floats) {
		t.Fatalf("mlir-opt gives %d floats: %v", len(spellings), err)
	}
	for i, x := range floats {
		if x.String() != spellings[i][1] {
			t.Errorf("%v %s is spelt %v, but MLIR has %s", x.format, x.appendHex(nil), x, spellings[i][1])
		}
	}
}
