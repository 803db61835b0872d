package passes

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
)

// Options ties the fields of a pass's record to their names. Each method gives
// its field the default at once. An option of MLIR's that a pass does not
// declare is unsupported, unless it is set to its default.
type Options struct {
	fields []field
}

type field struct {
	name string
	set  func(text string) error
	get  func() string
	// initial is the text of the default.
	initial string
}

// Custom declares an option of any type. set's error says what was expected.
func (o *Options) Custom(name string, set func(text string) error, get func() string) {
	o.fields = append(o.fields, field{name, set, get, get()})
}

// Bool declares a flag.
func (o *Options) Bool(p *bool, name string, initial bool) {
	*p = initial
	o.Custom(name, func(text string) (err error) {
		if *p, err = ParseBool(text); err != nil {
			return errors.New("true or false")
		}
		return nil
	}, func() string { return strconv.FormatBool(*p) })
}

// ParseBool reads the value of a flag, which is true if it is empty.
func ParseBool(text string) (bool, error) { return strconv.ParseBool(cmp.Or(text, "true")) }

func parseInt(text string) (int64, error) {
	value, err := strconv.ParseInt(text, 0, 64)
	if err != nil {
		return 0, errors.New("an integer")
	}
	return value, nil
}

func formatInt(value int64) string { return strconv.FormatInt(value, 10) }

// Int declares an integer.
func (o *Options) Int(p *int64, name string, initial int64) {
	*p = initial
	o.Custom(name, func(text string) (err error) {
		*p, err = parseInt(text)
		return err
	}, func() string { return formatInt(*p) })
}

// Uint declares an integer that cannot be negative.
func (o *Options) Uint(p *int64, name string, initial int64) {
	*p = initial
	o.Custom(name, func(text string) (err error) {
		if *p, err = parseInt(text); err != nil || *p < 0 {
			return errors.New("an integer that is not negative")
		}
		return nil
	}, func() string { return formatInt(*p) })
}

// Float declares a number.
func (o *Options) Float(p *float64, name string, initial float64) {
	*p = initial
	o.Custom(name, func(text string) (err error) {
		if *p, err = strconv.ParseFloat(text, 64); err != nil {
			return errors.New("a number")
		}
		return nil
	}, func() string { return strconv.FormatFloat(*p, 'g', -1, 64) })
}

// String declares a text.
func (o *Options) String(p *string, name, initial string) {
	*p = initial
	o.Custom(name, func(text string) error { *p = unwrap(text); return nil }, func() string { return wrap(*p) })
}

// Enum declares a choice among cases, which spaces separate.
func (o *Options) Enum(p *string, name, initial, cases string) {
	*p = initial
	o.Custom(name, func(text string) error {
		*p = unwrap(text)
		return checkCase(*p, cases)
	}, func() string { return *p })
}

func checkCase(text, cases string) error {
	if list := strings.Fields(cases); !slices.Contains(list, text) {
		return errors.New("one of " + strings.Join(list, ", "))
	}
	return nil
}

// list declares an option that gathers items, which commas separate.
func (o *Options) list(name string, add func(item string) error, items func() []string) {
	o.Custom(name, func(text string) error {
		for _, item := range splitOutside(unwrap(text), ",") {
			if err := add(unwrap(item)); err != nil {
				return errors.New("a list, each item " + err.Error())
			}
		}
		return nil
	}, func() string {
		list := slices.Clone(items())
		for i := range list {
			list[i] = wrap(list[i])
		}
		return "{" + strings.Join(list, ",") + "}"
	})
}

// Strings declares a list of texts.
func (o *Options) Strings(p *[]string, name string) {
	o.list(name, func(item string) error { *p = append(*p, item); return nil }, func() []string { return *p })
}

// Enums declares a list of choices; see Enum.
func (o *Options) Enums(p *[]string, name, cases string) {
	o.list(name, func(item string) error {
		*p = append(*p, item)
		return checkCase(item, cases)
	}, func() []string { return *p })
}

// Ints declares a list of integers.
func (o *Options) Ints(p *[]int64, name string) {
	o.list(name, func(item string) error {
		value, err := parseInt(item)
		*p = append(*p, value)
		return err
	}, func() (items []string) {
		for _, value := range *p {
			items = append(items, formatInt(value))
		}
		return items
	})
}

// Ignore accepts an option of MLIR's that cannot change the result, such as one
// that tunes its speed.
func (o *Options) Ignore(name string) {
	o.Custom(name, func(string) error { return nil }, func() string { return "" })
}

// settings returns the options that differ from their defaults.
func (o *Options) settings() (list []setting) {
	for _, f := range o.fields {
		if value := f.get(); value != f.initial {
			list = append(list, setting{f.name, value, true})
		}
	}
	return list
}

// Names lists the options that have been declared, in alphabetical order.
func (o *Options) Names() (names []string) {
	for _, f := range o.fields {
		names = append(names, f.name)
	}
	slices.Sort(names)
	return names
}
