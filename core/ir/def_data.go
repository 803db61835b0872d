package ir

// DataDef describes a dialect type or attribute. Its parameters are all held
// as attributes: a number or enumeration as an i64, a flag as a boolean, text
// as a string, a type as a TypeAttr, and a list as an array. One that is
// absent and has no default is nil.
type DataDef struct {
	hooks
	lazy
	Name    string // with the dialect's prefix, as in "llvm.ptr"
	Dialect *Dialect
	Params  []ParamDef
	// Tags names the definition's C++ class, traits and interfaces.
	Tags []string
	// Shaped is set for a type with the parameters elementType and shape,
	// which Elem and Shape then give. Dense elements can have such a type.
	Shaped bool
	hash   uint64
}

// ParamDef describes a parameter of a dialect type or attribute.
type ParamDef struct {
	Name    string
	Default *Attr
	Enum    *Enum
	// SelfType is set if the parameter is the attribute's own type.
	SelfType bool
}

func (d *DataDef) hashCode() uint64 {
	if d == nil {
		return 0
	}
	return d.hash
}

func (d *DataDef) decoded() *DataDef {
	if d != nil {
		d.force()
	}
	return d
}

func (d *DataDef) paramIndex(name string) int {
	for i := range d.Params {
		if d.Params[i].Name == name {
			return i
		}
	}
	panic(d.Name + " has no parameter " + name)
}

// complete gives the parameters that are nil, or missing at the end, their defaults.
func (d *DataDef) complete(params []*Attr) []*Attr {
	d.force()
	all := make([]*Attr, max(len(d.Params), len(params)))
	copy(all, params)
	for i := range d.Params {
		if all[i] == nil {
			all[i] = d.Params[i].Default
		}
	}
	return all
}

// Arrange puts named parameters in order, for Type or Attr.
func (d *DataDef) Arrange(params ...Named) []*Attr {
	all := d.complete(nil)
	for _, param := range params {
		all[d.paramIndex(param.Name)] = param.Value
	}
	return all
}

// Type returns the type with these parameters. It does not verify them.
func (d *DataDef) Type(params ...*Attr) *Type {
	params = d.complete(params)
	scalars := typeScalars{kind: DialectType, def: d}
	var shape []int64
	for i := range d.Params {
		if name := d.Params[i].Name; d.Shaped && name == "elementType" {
			scalars.elem = params[i].Type()
		} else if d.Shaped && name == "shape" {
			shape = params[i].Ints()
		}
	}
	return internType(scalars, shape, nil, params)
}

// Attr returns the attribute with these parameters. It does not verify them.
func (d *DataDef) Attr(params ...*Attr) *Attr {
	params = d.complete(params)
	scalars := attrScalars{kind: DialectAttr, def: d}
	for i := range d.Params {
		if d.Params[i].SelfType {
			scalars.typ = params[i].Type()
		}
	}
	return internAttr(scalars, nil, params, nil)
}
