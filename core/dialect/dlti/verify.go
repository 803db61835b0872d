package dlti

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mlirplay/core/ir"
)

func verifyKeys(params []*ir.Attr) error {
	seen := map[*ir.Attr]bool{}
	for _, entry := range params[0].Elems() {
		key := entry.Elems()[0]
		if key == ir.String("") {
			return errors.New("a key cannot be empty")
		}
		if seen[key] {
			return fmt.Errorf("the key %v is given twice", key)
		}
		seen[key] = true
	}
	return nil
}

func verifyMap(params []*ir.Attr) error {
	if len(params[0].Elems()) == 0 {
		return errors.New("this list needs at least one entry")
	}
	return verifyKeys(params)
}

func verifyDevice(params []*ir.Attr) error {
	for _, entry := range params[0].Elems() {
		if key := entry.Elems()[0]; key.Kind() != ir.StringAttr {
			return fmt.Errorf("the keys here must be strings, but one is %v", key)
		}
	}
	return verifyMap(params)
}

func verifySystem(params []*ir.Attr) error {
	for _, entry := range params[0].Elems() {
		if device := entry.Elems()[1]; !device.Is(deviceName) {
			return fmt.Errorf("a system is made of #%s attributes, but has %v", deviceName, device)
		}
	}
	return verifyDevice(params)
}

func verifyDiscardable(op *ir.Op, attr ir.Named) error {
	switch {
	case attr.Name != specName && attr.Name != systemName && attr.Name != mapName:
		return op.Errorf("has the attribute '%s', which dialect 'dlti' does not define", attr.Name)
	case !attr.Value.Is(attr.Name):
		return op.Errorf("needs '%s' to be a #%s, but it is %v", attr.Name, attr.Name, attr.Value)
	case attr.Name != specName || !op.Has(ir.SymbolTable):
		return nil
	}
	outer := LayoutAt(op.Parent())
	for _, entry := range entriesOf(attr.Value) {
		key, value := entry.Elems()[0], entry.Elems()[1]
		if err := verifyEntry(key, value); err != nil {
			return op.Errorf("has a bad data layout: %v", err)
		}
		if before := outer.Entry(key); before != nil && before != value && key.Type().Kind() != ir.DialectType {
			return op.Errorf("gives %v for %v, but a module around it gives %v", value, key, before)
		}
	}
	return nil
}

// Numbers returns the dense i64 elements in value, or nil unless there are
// from least to most of them.
func Numbers(value *ir.Attr, least, most int64) []int64 {
	if value.Kind() != ir.DenseAttr || value.Type().Elem() != ir.I64 {
		return nil
	}
	if count := value.Type().NumElements(); count < least || count > most {
		return nil
	}
	return value.Ints()
}

func verifyEntry(key, value *ir.Attr) error {
	switch t := key.Type(); {
	case t == nil:
		return verifyNamedEntry(key.Text(), value)
	case t == ir.Index:
		if value.Kind() != ir.IntegerAttr {
			return fmt.Errorf("index needs its width as an integer, but has %v", value)
		}
	case t.IsInt() || t.IsFloat():
		if numbers := Numbers(value, 1, 2); numbers == nil || !slices.IsSorted(numbers) {
			return fmt.Errorf("%v needs 1 or 2 dense i64 elements: alignment, and a preferred one that is no smaller", t)
		}
	case rulesOf(t) == nil:
		return fmt.Errorf("%v cannot be given a layout", t)
	case rulesOf(t).VerifyEntry != nil:
		return rulesOf(t).VerifyEntry(t, value)
	}
	return nil
}

func verifyNamedEntry(name string, value *ir.Attr) error {
	switch name {
	case "dlti.endianness":
		if value != ir.String("big") && value != ir.String("little") {
			return fmt.Errorf(`'%s' must be "big" or "little", but is %v`, name, value)
		}
	case "dlti.mangling_mode", "dlti.default_memory_space", "dlti.alloca_memory_space", "dlti.program_memory_space",
		"dlti.global_memory_space", "dlti.stack_alignment", "dlti.function_pointer_alignment", "dlti.legal_int_widths":
	default:
		if strings.HasPrefix(name, "dlti.") {
			return fmt.Errorf("dialect 'dlti' has no entry '%s'", name)
		}
	}
	return nil
}
