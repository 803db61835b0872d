package spirv

import (
	"slices"
	"strings"

	"mlirplay/core/asm"
	"mlirplay/core/ir"
	"mlirplay/core/ods"
)

// imageOps says which images each op refuses, by the cases in their types.
var imageOps = [...]struct{ names, refused string }{
	{"ImageDrefGather", "Dim1D Dim3D Buffer SubpassData MultiSampled"},
	{"ImageFetch", "Cube SamplerUnknown NoSampler"},
	{"ImageRead", "NeedSampler"},
	{"ImageWrite", "NeedSampler SubpassData"},
	{"ImageSampleExplicitLod ImageSampleImplicitLod ImageSampleProjDrefImplicitLod", "Buffer MultiSampled"},
}

func defineImages(d *ir.Dialect) {
	ods.AddDirective(d, "ImageOperands", ods.Directive{Parse: parseImageOperands, Print: printImageOperands})
	for _, row := range &imageOps {
		ir.VerifyHook.Set(func(op *ir.Op) error {
			for _, param := range imageOf(op).Params()[1:] {
				if slices.Contains(strings.Fields(row.refused), param.EnumText()) {
					return op.Errorf("cannot use an image that is %s", param.EnumText())
				}
			}
			return verifyImageOperands(op)
		}, d.Ops(row.names)...)
	}
	ir.VerifyHook.Set(verifyQuerySize, d.Op("ImageQuerySize"))
}

func imageOf(op *ir.Op) *ir.Type {
	t := op.Operand(0).Type()
	if t.Is(SampledImageName) {
		return held(t)
	}
	return t
}

func parseImageOperands(p *asm.Parser, args []*ods.Slot) {
	if p.Accept("[") {
		args[0].Attr = parseQuotedCase(p, "image_operands")
		p.Expect("]")
	}
}

func printImageOperands(p *asm.Printer, _ *ir.Op, args []*ods.Slot) {
	if args[0].Attr != nil {
		p.Text("[")
		p.Quoted(args[0].Attr.EnumText())
		p.Text("]")
	}
}

// verifyImageOperands checks the arguments that choose a level of detail.
func verifyImageOperands(op *ir.Op) error {
	image, args := imageOf(op), op.Group("operand_arguments")
	bias, lod, grad := op.HasFlag("image_operands", "Bias"), op.HasFlag("image_operands", "Lod"), op.HasFlag("image_operands", "Grad")
	explicit := op.Is("spirv.ImageSampleExplicitLod")
	count, size := 0, int64(1)
	if bias || lod {
		count = 1
	} else if grad {
		count, size = 2, Lanes(op.Operand(1).Type())-layers(image)
	}
	switch {
	case explicit && lod == grad:
		return op.Errorf("needs either Lod or Grad")
	case bias && !strings.HasSuffix(op.Name(), "ImplicitLod") || (lod || grad) && !explicit:
		return op.Errorf("cannot have the image operands %s", op.Enum("image_operands"))
	case len(args) != count:
		return op.Errorf("needs %d arguments for its image operands, but has %d", count, len(args))
	case count == 1 && !isCase(image.Param("dim"), "Dim1D", "Dim2D", "Dim3D", "Cube") || count > 0 && isCase(image.Param("sampling"), "MultiSampled"):
		return op.Errorf("cannot choose a level of detail in %v", image)
	}
	for _, arg := range args {
		if t := arg.Type(); Lanes(t) != size || !t.Elem().IsFloat() {
			return op.Errorf("cannot take %v for the image operands %s", t, op.Enum("image_operands"))
		}
	}
	return nil
}

// layers counts the coordinates that choose among an array of images.
func layers(image *ir.Type) int64 {
	if isCase(image.Param("arrayed"), "Arrayed") {
		return 1
	}
	return 0
}

func verifyQuerySize(op *ir.Op) error {
	image := imageOf(op)
	dim, count := image.Param("dim"), 2+layers(image)
	hasLevels := !isCase(dim, "Buffer", "Rect") && isCase(image.Param("sampling"), "SingleSampled") && isCase(image.Param("samplerUse"), "NeedSampler")
	switch {
	case hasLevels || isCase(dim, "SubpassData"):
		return op.Errorf("cannot ask for the size of %v", image)
	case isCase(dim, "Dim1D", "Buffer"):
		count--
	case isCase(dim, "Dim3D"):
		count++
	}
	if Lanes(op.Type()) != count {
		return op.Errorf("gives %d numbers, but its result has type %v", count, op.Type())
	}
	return nil
}
