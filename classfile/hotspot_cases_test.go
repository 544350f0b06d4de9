package classfile_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	. "github.com/gojvm/gojvm/classfile"
)

// A suite collects class files for which HotSpot's verdict is wanted.
type suite struct {
	t      *testing.T
	rng    *rand.Rand
	labels []string
	files  [][]byte
}

func (s *suite) add(data []byte, format string, args ...any) {
	s.labels, s.files = append(s.labels, fmt.Sprintf(format, args...)), append(s.files, data)
}

func (s *suite) build(b *Builder, format string, args ...any) {
	s.add(write(s.t, b), "version %d: %s", b.Major, fmt.Sprintf(format, args...))
}

func pick[T any](s *suite, items ...T) T { return items[s.rng.IntN(len(items))] }

// someVersion favors the versions on either side of a change of rules.
func (s *suite) someVersion() uint16 {
	return pick[uint16](s, 45, 47, 48, 48, 49, 50, 51, 52, 53, 54, 55, 59, 60, 61, 61)
}

func (s *suite) versions() {
	for major := uint16(43); major <= Java25+1; major++ {
		for _, minor := range []uint16{0, 1, PreviewMinor} {
			b := everything(major)
			b.Minor = minor
			s.build(b, "minor %d", minor)
		}
	}
}

func (s *suite) truncations() {
	b := everything(Java17)
	// HotSpot reads this attribute past the end of the file, so its message is a matter of chance.
	b.Method("m", "(J)V").RemoveAttribute("MethodParameters")
	data := write(s.t, b)
	for n := range len(data) {
		s.add(data[:n], "cut to %d bytes", n)
	}
	s.add(append(slices.Clone(data), 0), "an extra byte")
}

// byteChange changes one byte, most often to something close or to a valid index.
func (s *suite) byteChange() {
	b := everything(s.someVersion())
	data := write(s.t, b)
	at := s.rng.IntN(len(data))
	if s.rng.IntN(2) == 0 {
		at = len(data)/2 + at/2 // after the pool's text
	}
	data[at] = pick(s, data[at]+1, data[at]-1, 0, byte(s.rng.IntN(b.Pool.Len())), byte(s.rng.IntN(21)), data[at]^1<<s.rng.IntN(8))
	s.add(data, "version %d: byte %d set to %d", b.Major, at, data[at])
}

func (s *suite) someFlags(usual Flags) Flags {
	for range 1 + s.rng.IntN(3) {
		usual ^= 1 << s.rng.IntN(16)
	}
	return usual
}

func (s *suite) flagChange() {
	b := newClass(s.someVersion())
	b.Flags = pick(s, b.Flags, AccInterface|AccAbstract)
	var flags Flags
	what := pick(s, "class", "inner", "field", "m", "m", "m", "<init>", "<clinit>")
	switch what {
	case "class":
		flags = s.someFlags(b.Flags)
		b.Flags = flags
	case "inner":
		flags = s.someFlags(b.Flags)
		b.AddInnerClass(InnerClass{Inner: "T$1", Flags: flags})
	case "field":
		flags = s.someFlags(AccPublic | AccStatic | AccFinal)
		b.AddField(flags, "f", "I")
	default:
		flags = s.someFlags(pick(s, AccPublic, AccPublic|AccAbstract, AccStatic))
		if m := b.AddMethod(flags, what, "()V"); flags.Has(AccAbstract|AccNative) == (s.rng.IntN(8) == 0) {
			m.NewCode(0, s.rng.IntN(2)).Op(OpReturn)
		}
	}
	s.build(b, "%s with flags %#x in class with %#x", what, flags, b.Flags)
}

// someText returns one of the texts, possibly with something put into it.
func (s *suite) someText(texts ...string) string {
	text := pick(s, texts...)
	for s.rng.IntN(3) == 0 {
		at := s.rng.IntN(len(text) + 1)
		text = text[:at] + pick(s, ".", "/", "/", ";", "[", "<", ">", "(", ")", "-", "1", "$", "V", "L", " ", "\x01", "\x7f",
			"é", "€", "×", "\u0301", "\u0660", "\u200d", "\u0085", "\xc0\x80", "\xc1\x81", "\xc0\xaf", "\xc0\xbb", "\xe0\x81\x81", "\x80", "\x00",
			"\xed\xa0\x80", EncodeString("𐐀"), EncodeString("😀"), "😀") + text[at:]
	}
	return text
}

func (s *suite) textChange() {
	b := newClass(s.someVersion())
	p := b.Pool
	name := s.someText("a", "a", "ab", "", "<init>", "<clinit>")
	descriptor := s.someText("I", "La/b;", "[La;", "La/;", "L;", "V", "", "()V", "()V", "()I", "(I)V", "(La;J)[La/b;", "(", "()",
		strings.Repeat("[", 255)+"I", strings.Repeat("[", 256), "("+strings.Repeat("J", 127)+"I)V")
	what := pick(s, "class", "field", "method", "variable", "component", "type", "constant", "constant", "constant")
	switch what {
	case "class":
		name = s.someText("a", "a/b", "", descriptor)
		p.Class(name)
	case "field":
		b.AddField(0, name, descriptor)
	case "method":
		b.AddMethod(pick(s, 0, AccStatic), name, descriptor).NewCode(0, 300).Op(OpReturn)
	case "variable":
		b.AddMethod(0, "m", "()V").NewCode(0, 1).Op(OpReturn).AddLocalVariable(LocalVariable{Name: name, Descriptor: descriptor})
	case "component":
		b.AddRecordComponent(name, descriptor)
	case "type":
		p.MethodType(descriptor)
	default:
		what = s.useNameAndType(b, p.NameAndType(name, descriptor))
	}
	s.build(b, "%s %q %.40q", what, name, descriptor)
}

func (s *suite) useNameAndType(b *Builder, nameAndType int) string {
	p := b.Pool
	tag := pick(s, TagNone, TagFieldref, TagMethodref, TagInterfaceMethodref, TagDynamic, TagInvokeDynamic)
	switch {
	case tag >= TagDynamic:
		bootstrap := b.AddBootstrapMethod(p.MethodHandle(RefInvokeStatic, p.Methodref("T", "link", "()V")))
		p.Raw(tag, U2s(bootstrap, nameAndType))
	case tag != TagNone:
		ref := p.Raw(tag, U2s(b.This, nameAndType))
		if kind := RefKind(s.rng.IntN(20)); kind <= RefInvokeInterface+1 {
			p.MethodHandle(kind, ref)
			return fmt.Sprint(kind, " of ", tag)
		}
	}
	return tag.String()
}

// attributeChange copies an attribute to some place, as it is, resized, or under another name.
func (s *suite) attributeChange() {
	b := reparse(s.t, everything(s.someVersion())).Edit()
	b.Flags = pick(s, b.Flags, b.Flags, AccFinal)
	m := b.Method("m", "(J)V")
	places := []*AttributeList{&b.AttributeList, &b.Fields[0].AttributeList, &b.Field("f", "[Lp/T;").AttributeList,
		&m.AttributeList, &m.Code.AttributeList, &b.Method("a", "()I").AttributeList}
	a := pick(s, pick(s, places...).Attributes...)
	name := pick(s, a.Name, a.Name, a.Name, pick(s, pick(s, places...).Attributes...).Name, pick(s, "Code", "NestHost",
		"RuntimeInvisibleAnnotations", "RuntimeVisibleTypeAnnotations", "RuntimeInvisibleParameterAnnotations", "Module"))
	data := pick(s, a.Data, a.Data, a.Data[:len(a.Data)/2], append(slices.Clone(a.Data), 0, 0), U2s(b.This), U2s(0))
	attribute := RawAttribute{Name: name, Data: data}
	to := s.rng.IntN(len(places) + 1)
	if to == len(places) {
		b.AddRecordComponent("g", "I", slices.Repeat([]RawAttribute{attribute}, 1+s.rng.IntN(2))...)
	} else {
		l := places[to]
		if s.rng.IntN(2) == 0 {
			l.RemoveAttribute(name)
		}
		l.Attributes = slices.Insert(l.Attributes, s.rng.IntN(len(l.Attributes)+1), attribute)
	}
	s.build(b, "%s % x in place %d", name, data, to)
}

// repeats declares things more than once, also through equal constants at different indexes.
func (s *suite) repeats() {
	b := newClass(s.someVersion())
	p := b.Pool
	const stand, text = "java/io/Flushable", "java/io/Closeable" // the first is overwritten with the second
	names := []string{stand, text, "java/lang/Runnable", "java/lang/Readable"}
	code := b.AddMethod(0, "m", "()V").NewCode(0, 2).Op(OpReturn)
	what := pick(s, "interfaces", "members", "variables", "inner classes", "inner classes")
	for range 2 + s.rng.IntN(4) {
		switch name := pick(s, names...); what {
		case "interfaces":
			b.Interfaces = append(b.Interfaces, p.Class(name))
		case "members":
			b.AddField(0, pick(s, "f", "g", "h"), string(TypeOfClass(name)))
			b.AddMethod(AccNative, pick(s, "f", "g"), "()"+string(TypeOfClass(name)))
		case "variables":
			code.AddAttribute(pick(s, "LocalVariableTable", "LocalVariableTypeTable"),
				U2s(1, 0, s.rng.IntN(2), p.UTF8("v"), p.UTF8(pick(s, "I", "F")), s.rng.IntN(2)))
		default:
			c := InnerClass{Inner: name, Outer: pick(s, append(names, "", "T")...), Flags: pick(s, 0, AccVolatile, AccStatic)}
			for range 1 + s.rng.IntN(2) {
				b.AddInnerClass(c)
			}
		}
	}
	s.add([]byte(strings.ReplaceAll(string(write(s.t, b)), stand, text)), "version %d: repeated %s", b.Major, what)
}
