package classfile

import (
	"encoding/binary"
	"fmt"
	"slices"
	"sync"
)

// A Builder is a class that can be changed and written. It writes what it is
// told, valid or not, and fails only on what the format cannot express, such as
// a branch that is too far. The first such fault is returned by [Builder.Bytes].
type Builder struct {
	Minor, Major    uint16
	Flags           Flags
	Pool            *PoolBuilder
	This, Super     int   // pool indexes
	Interfaces      []int // pool indexes
	Fields, Methods []*MemberBuilder
	AttributeList

	parsed *Class // nil for a new class
}

// A MemberBuilder is a field or method of a [Builder]. It holds indexes into that
// builder's pool, so it cannot be moved to another.
type MemberBuilder struct {
	Flags            Flags
	Name, Descriptor string
	Code             *CodeBuilder // nil for a field or a method with no body
	AttributeList                 // all but Code

	// A pool may hold the same text twice, so an exact copy needs the indexes.
	parsed       *Member // nil for a new member
	codeName     parsedText
	codePosition int // among the attributes
}

// parsedText is where a piece of text was in the pool of a parsed class.
type parsedText struct {
	text  string
	index int
	valid bool
}

func (p *Pool) parsedText(i int) parsedText { return parsedText{p.UTF8(i), i, true} }

// indexOf returns the index to write for text: the original one if it is unchanged.
func (p *PoolBuilder) indexOf(text string, parsed parsedText) int {
	if parsed.valid && parsed.text == text {
		return parsed.index
	}
	if !p.latest.valid || p.latest.text != text { // each method's new frames ask for the same name
		p.latest = parsedText{text, p.UTF8(text), true}
	}
	return p.latest.index
}

// NewBuilder starts a class from nothing. Names are internal names; super is ""
// only for java/lang/Object and modules.
func NewBuilder(major uint16, flags Flags, name, super string, interfaces ...string) *Builder {
	p := newPoolBuilder()
	return &Builder{
		Major: major, Flags: flags, Pool: p,
		This: p.Class(name), Super: optional(p.Class, super), Interfaces: p.classes(interfaces),
		AttributeList: AttributeList{pool: p},
	}
}

// Edit returns a builder that holds a copy of c, and writes the same bytes
// until it is changed. Constants keep their indexes, so attributes that this
// package does not know stay valid.
func (c *Class) Edit() *Builder {
	p := editPool(c.Pool, c.poolEnd())
	b := &Builder{
		Minor: c.Minor, Major: c.Major, Flags: c.Flags, Pool: p, This: c.This, Super: c.Super,
		Fields: editMembers(p, c.Fields), Methods: editMembers(p, c.Methods),
		AttributeList: editAttributes(p, c.AttributeTable, make([]RawAttribute, c.count())), parsed: c,
	}
	for i := range c.NumInterfaces() {
		b.Interfaces = append(b.Interfaces, c.InterfaceIndex(i))
	}
	return b
}

// editMembers takes what the members need from a few blocks, since allocation is much of the time of an edit.
func editMembers(p *PoolBuilder, members []Member) []*MemberBuilder {
	builders, all := make([]*MemberBuilder, len(members)), make([]MemberBuilder, len(members))
	var bodies, attributes, codeBytes int
	for i := range members {
		attributes += members[i].count()
		if code, ok := members[i].Code(); ok {
			bodies, attributes, codeBytes = bodies+1, attributes+code.count(), codeBytes+len(code.Bytecode)+editRoom
		}
	}
	codes, raw, bytecode := make([]CodeBuilder, bodies), make([]RawAttribute, attributes), make([]byte, codeBytes)
	for i := range members {
		m, b := &members[i], &all[i]
		b.Flags, b.Name, b.Descriptor, b.parsed = m.Flags, m.Name(), m.Descriptor(), m
		b.AttributeList = editAttributes(p, m.AttributeTable, take(&raw, m.count()))
		if code, ok := m.Code(); ok {
			c := &take(&codes, 1)[0]
			c.MaxStack, c.MaxLocals, c.Handlers = code.MaxStack, code.MaxLocals, code.Handlers()
			c.Bytecode = append(take(&bytecode, len(code.Bytecode)+editRoom)[:0], code.Bytecode...)
			c.AttributeList = editAttributes(p, code.AttributeTable, take(&raw, code.count()))
			b.Code, b.codePosition = c, b.find("Code")
			b.codeName = b.Attributes[b.codePosition].parsedName
			b.Attributes = slices.Delete(b.Attributes, b.codePosition, b.codePosition+1)
		}
		builders[i] = b
	}
	return builders
}

// editRoom is how many bytes can be added to a parsed method's code before it is copied.
const editRoom = 8

// take cuts n elements off a block.
func take[T any](block *[]T, n int) []T {
	taken := (*block)[:n:n]
	*block = (*block)[n:]
	return taken
}

func (b *Builder) addMember(to *[]*MemberBuilder, flags Flags, name, descriptor string) *MemberBuilder {
	m := &MemberBuilder{Flags: flags, Name: name, Descriptor: descriptor, AttributeList: AttributeList{pool: b.Pool}}
	*to = append(*to, m)
	return m
}

// AddField appends a field.
func (b *Builder) AddField(flags Flags, name, descriptor string) *MemberBuilder {
	return b.addMember(&b.Fields, flags, name, descriptor)
}

// AddMethod appends a method. Give it a body with [MemberBuilder.NewCode].
func (b *Builder) AddMethod(flags Flags, name, descriptor string) *MemberBuilder {
	return b.addMember(&b.Methods, flags, name, descriptor)
}

// Field returns the field with this name and descriptor, or nil.
func (b *Builder) Field(name, descriptor string) *MemberBuilder {
	return findBuilder(b.Fields, name, descriptor)
}

// Method returns the method with this name and descriptor, or nil.
func (b *Builder) Method(name, descriptor string) *MemberBuilder {
	return findBuilder(b.Methods, name, descriptor)
}

func findBuilder(members []*MemberBuilder, name, descriptor string) *MemberBuilder {
	i := slices.IndexFunc(members, func(m *MemberBuilder) bool { return m.Name == name && m.Descriptor == descriptor })
	if i < 0 {
		return nil
	}
	return members[i]
}

// NewCode gives the method an empty body, in place of any that it had.
func (m *MemberBuilder) NewCode(maxStack, maxLocals int) *CodeBuilder {
	m.Code = &CodeBuilder{MaxStack: maxStack, MaxLocals: maxLocals, AttributeList: AttributeList{pool: m.pool}}
	if m.Code.paramSlots = ParamSlots(m.Descriptor); !m.Flags.Has(AccStatic) {
		m.Code.paramSlots++
	}
	return m.Code
}

// Bytes writes the class file. The builder can be changed and written again.
// A value that the format has no room for gives an error that matches
// [ErrTooLarge], and edited code one that matches [ErrStaleFrames].
func (b *Builder) Bytes() ([]byte, error) {
	// The pool comes first in the file, but writing the rest still adds to it.
	p := b.Pool
	scratch := buildScratches.Get().(*buildScratch)
	defer buildScratches.Put(scratch)
	body := p.appendU2(scratch.body[:0], "an index or count", int(b.Flags), b.This, b.Super, len(b.Interfaces))
	body = p.appendU2(body, "an interface's index", b.Interfaces...)
	for _, members := range [][]*MemberBuilder{b.Fields, b.Methods} {
		body = p.appendU2(body, "the number of members", len(members))
		for _, m := range members {
			if m.Code != nil && (m.Code.edits != nil || m.Code.moved) {
				return nil, fmt.Errorf("method %q: %w", m.Name+m.Descriptor, ErrStaleFrames)
			}
			body = m.appendTo(body, p)
		}
	}
	body = p.appendAttributeTable(body, b.Attributes)
	scratch.body = body
	if p.err != nil {
		return nil, p.err
	}
	file := binary.BigEndian.AppendUint32(make([]byte, 0, headerSize+2+len(p.data)+len(body)), magic)
	file = p.appendU2(file, "the header", int(b.Minor), int(b.Major), p.count)
	return append(append(file, p.data...), body...), nil
}

func (m *MemberBuilder) appendTo(b []byte, p *PoolBuilder) []byte {
	var name, descriptor parsedText
	if old := m.parsed; old != nil {
		name, descriptor = old.pool.parsedText(int(old.name)), old.pool.parsedText(int(old.descriptor))
	}
	b = p.appendU2(b, "an index", int(m.Flags), p.indexOf(m.Name, name), p.indexOf(m.Descriptor, descriptor))
	if m.Code == nil {
		return p.appendAttributeTable(b, m.Attributes)
	}
	position := min(m.codePosition, len(m.Attributes))
	b = p.appendAttributes(p.appendU2(b, "the number of attributes", len(m.Attributes)+1), m.Attributes[:position])
	start := len(b) + attributeHeaderSize
	b = m.Code.appendTo(append(b, make([]byte, attributeHeaderSize)...), p)
	p.appendU2(b[:start-attributeHeaderSize], "an index", p.indexOf("Code", m.codeName))
	binary.BigEndian.PutUint32(b[start-4:], uint32(len(b)-start))
	return p.appendAttributes(b, m.Attributes[position:])
}

// A buildScratch is memory that builders use for the length of one call.
type buildScratch struct {
	body       []byte
	moves      []move
	branches   []branch
	insertions []insertion
	lines      []LineNumber
}

var buildScratches = sync.Pool{New: func() any { return new(buildScratch) }}
