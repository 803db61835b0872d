package all

import (
	"slices"
	"strings"
	"testing"

	_ "mlirplay/core/dialect"
	"mlirplay/passes"
)

// A wrong anchor would nest a pass otherwise than mlir-opt does.
func TestPassesHaveMLIRsNamesAndAnchors(t *testing.T) {
	names := slices.Collect(passes.UpstreamNames())
	for _, def := range Passes {
		anchor := def.Anchor
		if !strings.Contains(anchor, ".") {
			anchor = ""
		}
		if !slices.Contains(names, def.Name) || Passes.Lookup(def.Name) != def {
			t.Errorf("%s is not one of MLIR's passes, or is listed twice", def.Name)
		} else if want := passes.UpstreamAnchor(def.Name); anchor != want {
			t.Errorf("%s runs on %q, but MLIR's on %q", def.Name, anchor, want)
		}
	}
}

// A pass prints only the options that are not at our defaults, and a reproducer states all of MLIR's.
func TestPassesHaveMLIRsDefaults(t *testing.T) {
	for _, def := range Passes {
		if def.Recipe != nil {
			continue
		}
		// MLIR states 0 for a device that was not given, although giving 0 has another effect.
		defaults := strings.Replace(passes.UpstreamDefaults(def.Name), "device_id=0", "", 1)
		p, err := Passes.Parse("any(" + def.Name + "{" + defaults + "})")
		if err != nil {
			t.Errorf("%s: %v", def.Name, err)
		} else if pass := p.Items[0].Pass; pass.String() != def.Name || pass.Missing != nil {
			t.Errorf("with MLIR's defaults, %s becomes %v (%v)", def.Name, pass, pass.Missing)
		}
	}
}
