package spirvabi

import (
	"slices"
	"strings"

	"mlirplay/core/dialect/spirv"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// UpdateVCE is spirv-update-vce. It states the least version, capabilities and extensions that a module needs.
var UpdateVCE = passes.Def{Name: "spirv-update-vce", Anchor: "spirv.module", Run: updateVCE}

func updateVCE(rw *rewrite.Rewriter, module *ir.Op) error {
	target, err := targetOf(module)
	if err != nil {
		return err
	}
	version := "v1.0"
	var capabilities, extensions, lacking []string
	need := spirv.Need(func(choices ...string) {
		switch chosen := target.Choose(choices); {
		case chosen == "":
			lacking = choices
		case chosen[0] == 'v':
			version = max(version, chosen)
		case slices.Contains(capabilities, chosen) || slices.Contains(extensions, chosen):
		case strings.HasPrefix(chosen, "SPV_"):
			extensions = append(extensions, chosen)
		default:
			capabilities = append(capabilities, chosen)
		}
	})
	for op := range module.PostOrder() {
		if op.Def.Dialect != module.Def.Dialect {
			continue
		}
		if need.OfOp(op); op.Has(ir.FunctionLike) {
			inputs, results := iface.Signature(op)
			for _, t := range slices.Concat(inputs, results) {
				need.OfType(t, "")
			}
		}
		if lacking != nil {
			return op.Errorf("needs the target to have %s", strings.Join(lacking, " or "))
		}
	}
	// A built-in variable may need a capability too, but MLIR does not insist on it.
	capabilities = spirv.WithImplied(capabilities)
	for op := range module.Children() {
		if name := op.Attr("built_in").Text(); slices.Contains(ir.LookupAttr("spirv.built_in").Params[0].Enum.Names(), name) {
			need.OfCase(spirv.Case("built_in", name))
			lacking = nil
		}
	}
	all := spirv.Cases("capability", spirv.WithImplied(capabilities))
	for _, capability := range all.Elems() {
		if need.OfCase(capability); lacking != nil {
			return module.Errorf("needs the target to have %s for the capability %s", lacking[0], capability.EnumText())
		}
	}
	rw.SetAttr(module, "vce_triple", ir.LookupAttr(spirv.RequirementsName).Attr(spirv.Case("version", version), all, spirv.Cases("ext", extensions)))
	return nil
}
