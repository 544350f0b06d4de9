package classfile

import "iter"

// An AttributeTable holds the attributes of a class, member, method body or
// record component.
//
// The typed accessors return zero values for an absent attribute. Those that
// return no error do the same for a malformed one, which [Class.Check] reports.
type AttributeTable struct {
	pool   *Pool
	offset int // of attributes_count
}

// An Attribute is an attribute in raw form.
type Attribute struct {
	Name   string
	Data   []byte // what follows attribute_length
	Offset int    // of Data in the file

	pool *Pool
}

// Attributes yields every attribute, known or not, in file order.
func (t AttributeTable) Attributes() iter.Seq[Attribute] {
	return func(yield func(Attribute) bool) {
		if t.pool == nil {
			return
		}
		data, at := t.pool.data, t.offset+2
		for range u2(data, t.offset) {
			start := at + attributeHeaderSize
			end := start + int(u4(data, at+2))
			if !yield(Attribute{t.pool.UTF8(u2(data, at)), data[start:end:end], start, t.pool}) {
				return
			}
			at = end
		}
	}
}

func (t AttributeTable) count() int {
	if t.pool == nil {
		return 0
	}
	return u2(t.pool.data, t.offset)
}

// Attribute returns the first attribute with this name. It does not allocate.
func (t AttributeTable) Attribute(name string) (Attribute, bool) {
	for a := range t.Attributes() {
		if a.Name == name {
			return a, true
		}
	}
	return Attribute{}, false
}

// index returns the pool index that is the whole of the named attribute, or 0.
func (t AttributeTable) index(name string) int {
	if a, _ := t.Attribute(name); len(a.Data) == 2 {
		return u2(a.Data, 0)
	}
	return 0
}

// Signature returns the generic signature (JVMS §4.7.9).
func (t AttributeTable) Signature() string {
	if i := t.index("Signature"); i != 0 {
		return t.pool.UTF8(i)
	}
	return ""
}

// A decoder reads the contents of an attribute. Its first error sticks, and
// later reads give zeros.
type decoder struct {
	Attribute
	at    int // in Data
	depth int // of annotation values
	err   *FormatError

	sawConstant func(at, index int) // may be nil
	anyConstant bool                // whether to take every index on trust
}

// failf records an error that lies back bytes before the current position.
func (d *decoder) failf(back int, format string, args ...any) {
	if d.err == nil {
		d.err = formatErrorf(d.Offset+d.at-back, format, args...)
		d.err.Message = "Malformed " + d.Name + " attribute: " + d.err.Message
	}
}

// skip moves past n bytes and reports whether they were there.
func (d *decoder) skip(n int) bool {
	if n > len(d.Data)-d.at {
		d.failf(0, "it is cut short")
	}
	if d.err != nil {
		return false
	}
	d.at += n
	return true
}

func (d *decoder) u1() int {
	if !d.skip(1) {
		return 0
	}
	return int(d.Data[d.at-1])
}

func (d *decoder) u2() int {
	if !d.skip(2) {
		return 0
	}
	return u2(d.Data, d.at-2)
}

func (d *decoder) flags() Flags { return Flags(d.u2()) }

// constant reads the index of a constant of the given kind.
func (d *decoder) constant(tag Tag) int {
	i := d.u2()
	if d.err == nil && d.pool.Tag(i) != tag && !d.anyConstant {
		d.failf(2, "constant %d is not of kind %s", i, tag)
	}
	if d.err == nil && d.sawConstant != nil {
		d.sawConstant(d.at-2, i)
	}
	return i
}

// absent skips an index of 0, which stands for "none" in some places.
func (d *decoder) absent() bool {
	return d.at+2 <= len(d.Data) && u2(d.Data, d.at) == 0 && d.skip(2)
}

func (d *decoder) utf8() string        { return d.pool.UTF8(d.constant(TagUTF8)) }
func (d *decoder) className() string   { return d.pool.ClassName(d.constant(TagClass)) }
func (d *decoder) moduleName() string  { return d.pool.ModuleName(d.constant(TagModule)) }
func (d *decoder) packageName() string { return d.pool.PackageName(d.constant(TagPackage)) }

func (d *decoder) optional(read func(*decoder) string) string {
	if d.absent() {
		return ""
	}
	return read(d)
}

// repeat reads count items. The result is never nil.
func repeat[T any](d *decoder, count int, read func(*decoder) T) []T {
	// Lists nest, so a count that the data does not bear out must cost little.
	const trustedCount = 64
	items := make([]T, 0, min(count, trustedCount))
	for ; count > 0 && d.err == nil; count-- {
		items = append(items, read(d))
	}
	return items
}

// list reads a two-byte count and that many items.
func list[T any](d *decoder, read func(*decoder) T) []T { return repeat(d, d.u2(), read) }

// decode reads the whole of an attribute.
func decode[T any](a Attribute, read func(*decoder) T) (T, error) {
	d := decoder{Attribute: a}
	value := read(&d)
	if d.at < len(d.Data) {
		d.failf(0, "%d bytes are left over", len(d.Data)-d.at)
	}
	if d.err != nil {
		var zero T
		return zero, d.err
	}
	return value, nil
}

// decodeNamed decodes the named attribute, if there is one.
func decodeNamed[T any](t AttributeTable, name string, read func(*decoder) T) (T, error) {
	a, ok := t.Attribute(name)
	if !ok {
		var zero T
		return zero, nil
	}
	return decode(a, read)
}

// decodeJoined joins the lists in all attributes with these names, in the order of the names.
func decodeJoined[T any](t AttributeTable, read func(*decoder) []T, names ...string) ([]T, error) {
	var all []T
	for _, name := range names {
		for a := range t.Attributes() {
			if a.Name != name {
				continue
			}
			items, err := decode(a, read)
			if err != nil {
				return nil, err
			}
			all = append(all, items...)
		}
	}
	return all, nil
}
