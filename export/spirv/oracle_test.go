//go:build oracle

package spirv_test

import (
	"bytes"
	"encoding/binary"
	"os/exec"
	"testing"
)

func TestOracleValidates(t *testing.T) {
	for version, vulkan := range map[string]string{"v1.0": "vulkan1.0", "v1.5": "vulkan1.2"} {
		for name, words := range binaries(t, version) {
			data, _ := binary.Append(nil, binary.LittleEndian, words)
			command := exec.CommandContext(t.Context(), "spirv-val", "--target-env", vulkan, "-")
			command.Stdin = bytes.NewReader(data)
			if out, err := command.CombinedOutput(); err != nil {
				t.Errorf("%s for %s: %v\n%s", name, vulkan, err, out)
			}
		}
	}
}
