package gputarget

import (
	"strings"

	"mlirplay/core/dialect/spirv"
	"mlirplay/core/ir"
	"mlirplay/passes"
)

// AttachSPIRV adds a #spirv.target_env to GPU modules.
var AttachSPIRV = passes.Def{Name: "spirv-attach-target", New: func() passes.Pass { return &attachSPIRV{} }}

type attachSPIRV struct {
	attacher
	version, api, vendor, device string
	capabilities, extensions     []string
	id                           int64
}

func (a *attachSPIRV) Options(o *passes.Options) {
	cases := func(enum string) string {
		return strings.Join(ir.LookupAttr("spirv." + enum).Params[0].Enum.Names(), " ")
	}
	o.Enums(&a.capabilities, "caps", cases("capability"))
	o.Enum(&a.api, "client_api", "Unknown", cases("client_api"))
	o.Uint(&a.id, "device_id", spirv.UnknownDevice)
	o.Enum(&a.device, "device_type", "Unknown", cases("device_type"))
	o.Enums(&a.extensions, "exts", cases("ext"))
	o.String(&a.module, "module", "")
	o.Enum(&a.vendor, "vendor", "Unknown", cases("vendor"))
	o.Enum(&a.version, "ver", "v1.0", cases("version"))
}

func (a *attachSPIRV) Check() error {
	triple := ir.LookupAttr(spirv.RequirementsName).Attr(spirv.Case("version", a.version), spirv.Cases("capability", a.capabilities), spirv.Cases("ext", a.extensions))
	limits := ir.LookupAttr("spirv.resource_limits")
	a.target = ir.LookupAttr(spirv.TargetEnvName).Attr(triple, spirv.Case("client_api", a.api), spirv.Case("vendor", a.vendor),
		spirv.Case("device_type", a.device), ir.Integer(ir.I64, a.id), limits.Attr(limits.Arrange()...))
	return a.compile("spirv-attach-target")
}
