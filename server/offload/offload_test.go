package offload_test

import (
	"strings"
	"testing"

	"mlirplay/core/diag"
	"mlirplay/interp"
	"mlirplay/server/offload"
	"mlirplay/server/offload/offloadtest"
)

func TestAProgramWithoutKernelsIsRefused(t *testing.T) {
	_, _, err := offload.Outline(offloadtest.Parse(t, "func.func @main() { return }"))
	if err == nil || diag.From(err).Kind != diag.Unsupported {
		t.Errorf("got %v", err)
	}
}

func TestNoDeviceSeesABadArgument(t *testing.T) {
	for before, want := range map[string]string{
		"%v = arith.constant 1 : i32":                                 "",
		"%v = memref.load %m[] : memref<i32>":                         "launch with an uninitialised value",
		"%v = arith.constant 1 : i32 memref.dealloc %m : memref<i32>": "use after free",
	} {
		outlined, _, err := offload.Outline(offloadtest.Parse(t, `func.func @main() {
			%c = arith.constant 1 : index
			%m = memref.alloc() : memref<i32> `+before+`
			gpu.launch blocks(%0, %1, %2) in (%3 = %c, %4 = %c, %5 = %c) threads(%6, %7, %8) in (%9 = %c, %10 = %c, %11 = %c) {
				memref.store %v, %m[] : memref<i32>
				gpu.terminator
			}
			return
		}`))
		if err != nil {
			t.Fatal(err)
		}
		launched := false
		_, err = offload.Run(outlined, interp.Options{}, func(offload.Launch) { launched = true })
		if launched != (want == "") || launched != (err == nil) || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: launched is %v, and the error %v", before, launched, err)
		}
	}
}
