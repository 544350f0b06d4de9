package rewrite

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/gojvm/gojvm/classfile"
)

// Remap returns the class file with everything renamed: descriptors, signatures,
// annotations, inner classes, nests, records, modules, local variables, frames,
// bootstrap arguments and lambdas. If nothing in it has a new name, that is class.Bytes().
//
// Constants keep their indexes, so attributes of unknown kinds stay valid.
// A malformed attribute is renamed up to its fault. The error is a
// [*verifier.MissingClassError] if a member's name depends on a class that the hierarchy
// lacks, and matches [classfile.ErrTooLarge] if the new names do not fit.
func (r *Remapper) Remap(class *classfile.Class) ([]byte, error) {
	m := &remapping{Remapper: r, class: class, pool: class.Pool, constants: make([]constant, class.Pool.Len())}
	end := m.findConstants()
	m.noteBootstraps()
	m.visitConstants()
	(&cursor{remapping: m, at: end, end: len(class.Bytes())}).visitClass()
	m.visitNamesAndTypes()
	data := class.Bytes()
	if len(m.uses)+len(m.patches) > 0 {
		data = m.renameSerializedLambdas(m.write(end))
	}
	if m.err != nil {
		return nil, fmt.Errorf("class %q: %w", classfile.BinaryName(class.Name()), m.err)
	}
	return data, nil
}

// A remapping renames one class. It notes what text each use of a Utf8 constant
// should have. Where all uses agree, the constant changes in place; the rest get new constants.
type remapping struct {
	*Remapper
	class      *classfile.Class
	pool       *classfile.Pool
	bootstraps []classfile.BootstrapMethod

	constants []constant
	uses      []use
	patches   []patch
	added     []byte // constants
	addedText map[string]int
	count     int // of the constants, with those added
	err       error
}

type constant struct {
	at int // in the file

	// For a Utf8: whether some use keeps the text, and the text that takes its place.
	// For a NameAndType: the name that its first user wants.
	kept, replaced bool
	text           string

	// The last renaming of a Utf8, since many uses may share a long one.
	role    role
	renamed string
}

// A role is what a Utf8 constant is used as.
type role uint8

const (
	asItIs role = iota
	asClass
	asDescriptor
	asSignature
	asString
)

// A use is an index, at an offset of the file, whose Utf8 constant must have another text.
type use struct {
	at   int
	text string
}

// A patch is an index that replaces the one at an offset.
type patch struct{ at, index int }

const poolStart = 10 // after the magic number, the version and the count

func (m *remapping) fail(err error) {
	if m.err == nil {
		m.err = err
	}
}

func (m *remapping) indexAt(at int) int { return int(binary.BigEndian.Uint16(m.class.Bytes()[at:])) }

// findConstants notes where each constant is, and returns where the pool ends (JVMS §4.4).
func (m *remapping) findConstants() int {
	at := poolStart
	for i := 1; i < len(m.constants); i++ {
		m.constants[i].at = at
		switch m.pool.Tag(i) {
		case classfile.TagNone:
		case classfile.TagUTF8:
			at += 3 + m.indexAt(at+1)
		case classfile.TagClass, classfile.TagString, classfile.TagMethodType, classfile.TagModule, classfile.TagPackage:
			at += 3
		case classfile.TagMethodHandle:
			at += 4
		case classfile.TagLong, classfile.TagDouble:
			at += 9
		default:
			at += 5
		}
	}
	m.count = len(m.constants)
	return at
}

// rename notes that the index at an offset is of a Utf8 constant in that role.
func (m *remapping) rename(at int, as role) {
	index := m.indexAt(at)
	if m.pool.Tag(index) != classfile.TagUTF8 {
		return
	}
	c := &m.constants[index]
	if as == asItIs {
		c.kept = true
		return
	}
	if c.role != as {
		c.role, c.renamed = as, m.renameText(m.pool.UTF8(index), as)
	}
	m.setText(at, c.renamed)
}

func (r *Remapper) renameText(text string, as role) string {
	switch as {
	case asClass:
		return r.ClassName(text)
	case asDescriptor:
		return r.descriptor(text)
	case asSignature:
		return r.signature(text)
	default:
		return r.Text(text)
	}
}

// setText notes that the index at an offset must be that of a Utf8 constant with this text.
func (m *remapping) setText(at int, text string) {
	switch index := m.indexAt(at); {
	case m.pool.Tag(index) != classfile.TagUTF8:
	case m.pool.UTF8(index) == text:
		m.constants[index].kept = true
	default:
		m.uses = append(m.uses, use{at, text})
	}
}

func (m *remapping) stringRole() role {
	if m.renames.Strings {
		return asString
	}
	return asItIs
}

func (m *remapping) visitConstants() {
	for i := 1; i < len(m.constants); i++ {
		first := m.constants[i].at + 1
		switch m.pool.Tag(i) {
		case classfile.TagClass:
			m.rename(first, asClass)
		case classfile.TagMethodType:
			m.rename(first, asDescriptor)
		case classfile.TagString:
			m.rename(first, m.stringRole())
		case classfile.TagPackage:
			m.setText(first, m.packageName(m.pool.PackageName(i)))
		case classfile.TagModule:
			name := m.pool.ModuleName(i)
			if to, ok := m.renames.Modules[name]; ok {
				name = to
			}
			m.setText(first, name)
		case classfile.TagFieldref, classfile.TagMethodref, classfile.TagInterfaceMethodref:
			ref := m.pool.MemberRef(i)
			m.setName(first+2, m.memberName(Member{ref.Class, ref.Name, ref.Descriptor}))
		case classfile.TagDynamic, classfile.TagInvokeDynamic:
			m.setName(first+2, m.callSiteName(m.pool.Dynamic(i)))
		}
	}
}

// setName notes that the index at an offset must be that of a NameAndType with this name.
func (m *remapping) setName(at int, name string) {
	index := m.indexAt(at)
	if m.pool.Tag(index) != classfile.TagNameAndType {
		return
	}
	if c := &m.constants[index]; !c.replaced {
		c.replaced, c.text = true, name
	} else if c.text != name {
		_, descriptor := m.pool.NameAndType(index)
		m.patches = append(m.patches, patch{at, m.add(classfile.TagNameAndType, m.addText(name), m.addText(m.descriptor(descriptor)))})
	}
}

func (m *remapping) visitNamesAndTypes() {
	for i, c := range m.constants {
		if m.pool.Tag(i) != classfile.TagNameAndType {
			continue
		}
		if m.rename(c.at+3, asDescriptor); c.replaced {
			m.setText(c.at+1, c.text)
		} else {
			m.rename(c.at+1, asItIs)
		}
	}
}

// add appends a constant that consists of indexes, and returns its own.
func (m *remapping) add(tag classfile.Tag, indexes ...int) int {
	m.added = append(append(m.added, byte(tag)), classfile.U2s(indexes...)...)
	return m.nextIndex()
}

func (m *remapping) addText(text string) int {
	if m.addedText == nil {
		m.addedText = map[string]int{}
	}
	if m.addedText[text] == 0 {
		m.added = m.appendText(m.added, text)
		m.addedText[text] = m.nextIndex()
	}
	return m.addedText[text]
}

func (m *remapping) nextIndex() int {
	if m.count++; m.count == math.MaxUint16+1 {
		m.fail(fmt.Errorf("the constant pool becomes %w", classfile.ErrTooLarge))
	}
	return m.count - 1
}

func (m *remapping) appendText(b []byte, text string) []byte {
	if len(text) > math.MaxUint16 {
		m.fail(fmt.Errorf("the text %.40q becomes %w", text, classfile.ErrTooLarge))
		return b
	}
	return append(binary.BigEndian.AppendUint16(append(b, byte(classfile.TagUTF8)), uint16(len(text))), text...)
}

// write returns the new class file. The old one's pool ends at poolEnd.
func (m *remapping) write(poolEnd int) []byte {
	growth := 0
	for _, u := range m.uses {
		c := &m.constants[m.indexAt(u.at)]
		if !c.kept && !c.replaced {
			c.replaced, c.text, growth = true, u.text, growth+len(u.text)
		} else if c.kept || c.text != u.text {
			m.patches = append(m.patches, patch{u.at, m.addText(u.text)})
		}
	}
	old := m.class.Bytes()
	if len(m.patches) > 0 {
		old = bytes.Clone(old)
	}
	for _, p := range m.patches {
		binary.BigEndian.PutUint16(old[p.at:], uint16(p.index))
	}
	out, copied := make([]byte, 0, len(old)+growth+len(m.added)), 0
	for i := range m.constants {
		if c := &m.constants[i]; c.replaced && m.pool.Tag(i) == classfile.TagUTF8 {
			out, copied = m.appendText(append(out, old[copied:c.at]...), c.text), c.at+3+len(m.pool.UTF8(i))
		}
	}
	out = append(append(append(out, old[copied:poolEnd]...), m.added...), old[poolEnd:]...)
	binary.BigEndian.PutUint16(out[poolStart-2:], uint16(m.count))
	return slices.Clip(out)
}
