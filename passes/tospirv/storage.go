package tospirv

import (
	"cmp"
	"strconv"

	"mlirplay/core/dialect/spirv"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// MapStorage is map-memref-spirv-storage-class. It is fragile, since some ops need their own memory spaces.
var MapStorage = passes.Def{Name: "map-memref-spirv-storage-class", Fragile: true, New: func() passes.Pass { return &mapStorage{} }}

// The storage class of each memory space.
const (
	vulkanClasses = "0:StorageBuffer 1:Generic 3:Workgroup 4:Uniform 5:Private 6:Function 7:PushConstant 8:UniformConstant " +
		"9:Input 10:Output 11:PhysicalStorageBuffer 12:Image global:StorageBuffer workgroup:Workgroup private:Function"
	openCLClasses = "0:CrossWorkgroup 1:Generic 3:Workgroup 4:UniformConstant 5:Private 6:Function 7:Image " +
		"global:CrossWorkgroup workgroup:Workgroup private:Function"
)

type mapStorage struct{ api string }

func (p *mapStorage) Options(o *passes.Options) {
	o.Enum(&p.api, "client-api", "vulkan", "vulkan opencl")
}

func (p *mapStorage) Run(rw *rewrite.Rewriter, root *ir.Op) error {
	isOpenCL := p.api == "opencl"
	if env := spirv.TargetEnv(root); env != nil {
		target := spirv.TargetOf(env)
		isOpenCL = target.Has("Kernel") || isOpenCL && !target.Has("Shader")
	}
	return mapSpaces(rw, root, isOpenCL)
}

func mapSpaces(rw *rewrite.Rewriter, root *ir.Op, isOpenCL bool) error {
	classes := vulkanClasses
	if isOpenCL {
		classes = openCLClasses
	}
	var unmapped *ir.Type
	var mapped func(t *ir.Type) *ir.Type
	mapped = func(t *ir.Type) *ir.Type {
		if t.IsFunction() {
			return ir.Function(ir.Each(t.Inputs(), mapped), ir.Each(t.Results(), mapped))
		}
		if !t.IsMemRef() || t.MemorySpace().Is("spirv.storage_class") {
			return t
		}
		key := ""
		if space := t.MemorySpace(); space.Is("gpu.address_space") {
			key = space.EnumText()
		} else if space == nil || space.Kind() == ir.IntegerAttr {
			key = strconv.FormatInt(space.Int64(), 10)
		}
		switch class := entry(classes, key); {
		case class == "":
			unmapped = cmp.Or(unmapped, t)
			return t
		case t.IsRanked():
			return ir.MemRef(t.Shape(), t.Elem(), t.Layout(), spirv.Case("storage_class", class))
		default:
			return ir.UnrankedMemRef(t.Elem(), spirv.Case("storage_class", class))
		}
	}
	for op := range root.PreOrder() {
		if retype(rw, op, mapped); unmapped != nil {
			return op.Errorf("uses %v, whose memory space has no SPIR-V storage class", unmapped)
		}
	}
	return nil
}

// retype changes the types of op's results, block arguments and attributes in place.
func retype(rw *rewrite.Rewriter, op *ir.Op, change func(*ir.Type) *ir.Type) {
	set := func(values []*ir.Value) {
		for _, v := range values {
			if t := change(v.Type()); t != v.Type() {
				v.SetType(t)
				rw.Modified(op)
			}
		}
	}
	set(op.Results())
	for _, region := range op.Regions() {
		for block := range region.Blocks() {
			set(block.Args())
		}
	}
	for _, attr := range op.Attrs() {
		if attr.Value.Kind() == ir.TypeAttr && change(attr.Value.Type()) != attr.Value.Type() {
			rw.SetAttr(op, attr.Name, ir.OfType(change(attr.Value.Type())))
		}
	}
}
