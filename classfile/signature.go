package classfile

import (
	"fmt"
	"strings"
)

// A GenericType is a type in a generic signature (JVMS §4.7.9.1).
type GenericType struct {
	// Kind is the signature's first character: as for [Type.Kind], T for a type
	// variable, and *, + or - for the wildcards ?, ? extends and ? super.
	Kind byte
	// Name is a type variable's name, a class's internal name or, if Outer is
	// set, its simple name.
	Name  string
	Args  []GenericType // a class's type arguments
	Outer *GenericType  // the class that this one is written as a member of
	Elem  *GenericType  // an array's component type, or a wildcard's bound
}

// A TypeParameter declares a type variable.
type TypeParameter struct {
	Name            string
	ClassBound      *GenericType // may be nil
	InterfaceBounds []GenericType
}

// A ClassSignature is the generic form of a class's header.
type ClassSignature struct {
	TypeParams []TypeParameter
	Super      GenericType
	Interfaces []GenericType
}

// A MethodSignature is the generic form of a method's descriptor and throws clause.
type MethodSignature struct {
	TypeParams []TypeParameter
	Params     []GenericType
	Return     GenericType
	Throws     []GenericType
}

// String returns the type as Java source writes it, such as "java.util.List<? extends T>".
func (t GenericType) String() string { return string(t.appendTo(nil)) }

func (t *GenericType) appendTo(b []byte) []byte {
	if t == nil {
		return b
	}
	switch t.Kind {
	case '[':
		return append(t.Elem.appendTo(b), "[]"...)
	case '*':
		return append(b, '?')
	case '+':
		return t.Elem.appendTo(append(b, "? extends "...))
	case '-':
		return t.Elem.appendTo(append(b, "? super "...))
	}
	if t.Outer != nil {
		b = append(t.Outer.appendTo(b), '.')
	}
	b = append(append(b, primitiveName(t.Kind)...), BinaryName(t.Name)...)
	if len(t.Args) == 0 {
		return b
	}
	return append(appendTypes(append(b, '<'), t.Args, ", "), '>')
}

func appendTypes(b []byte, types []GenericType, separator string) []byte {
	for i := range types {
		if i > 0 {
			b = append(b, separator...)
		}
		b = types[i].appendTo(b)
	}
	return b
}

// String returns the parameter as Java source writes it, such as "T extends java.lang.Number".
func (p TypeParameter) String() string {
	bounds := p.InterfaceBounds
	if b := p.ClassBound; b != nil && (b.Kind != 'L' || b.Name != objectName || len(bounds) > 0) {
		bounds = append([]GenericType{*b}, bounds...)
	}
	if len(bounds) == 0 {
		return p.Name
	}
	return string(appendTypes([]byte(p.Name+" extends "), bounds, " & "))
}

// ParseFieldSignature parses the signature of a field, record component or local variable.
func ParseFieldSignature(signature string) (GenericType, error) {
	return parseSignature(signature, (*signatureParser).javaType)
}

// ParseClassSignature parses the signature of a class.
func ParseClassSignature(signature string) (ClassSignature, error) {
	return parseSignature(signature, func(p *signatureParser) ClassSignature {
		s := ClassSignature{TypeParams: p.typeParameters(), Super: p.classType()}
		for p.peek() == 'L' {
			s.Interfaces = append(s.Interfaces, p.classType())
		}
		return s
	})
}

// ParseMethodSignature parses the signature of a method.
func ParseMethodSignature(signature string) (MethodSignature, error) {
	return parseSignature(signature, func(p *signatureParser) MethodSignature {
		s := MethodSignature{TypeParams: p.typeParameters(), Return: GenericType{Kind: 'V'}}
		for p.expect('('); p.until(')'); {
			s.Params = append(s.Params, p.javaType())
		}
		if !p.accept('V') {
			s.Return = p.javaType()
		}
		for p.accept('^') {
			s.Throws = append(s.Throws, p.referenceType())
		}
		return s
	})
}

func parseSignature[T any](signature string, read func(*signatureParser) T) (T, error) {
	p := signatureParser{text: signature}
	value := read(&p)
	if p.at < len(signature) {
		p.fail("expected the end")
	}
	if p.err != nil {
		var zero T
		return zero, p.err
	}
	return value, nil
}

// A signatureParser's first error sticks, and moves it to the end of the text.
type signatureParser struct {
	text      string
	at, depth int
	err       error
}

func (p *signatureParser) fail(reason string) {
	if p.err == nil {
		p.err = errorOfKind(ErrSyntax, "malformed signature %.200q: %s at offset %d", p.text, reason, p.at)
		p.at = len(p.text)
	}
}

func (p *signatureParser) peek() byte { return Type(p.text[p.at:]).Kind() }

func (p *signatureParser) accept(b byte) bool {
	if p.peek() != b {
		return false
	}
	p.at++
	return true
}

func (p *signatureParser) expect(b byte) {
	if !p.accept(b) {
		p.fail("expected " + string(b))
	}
}

// until reports whether a list goes on, and otherwise skips the byte that closes it.
func (p *signatureParser) until(closer byte) bool { return p.err == nil && !p.accept(closer) }

func (p *signatureParser) identifier() string {
	rest := p.text[p.at:]
	n := strings.IndexAny(rest, ".;[/<>:")
	if n <= 0 {
		p.fail("expected a name and what ends it")
		return ""
	}
	p.at += n
	return rest[:n]
}

// nest counts a level, which the caller takes off again.
func (p *signatureParser) nest() {
	if p.depth++; p.depth > MaxNesting {
		p.fail(fmt.Sprintf("types are nested more than %d deep", MaxNesting))
	}
}

func (p *signatureParser) typeParameters() []TypeParameter {
	var params []TypeParameter
	for more := p.accept('<'); more; more = p.until('>') {
		param := TypeParameter{Name: p.identifier()}
		if p.expect(':'); strings.IndexByte("LT[", p.peek()) >= 0 {
			param.ClassBound = new(p.referenceType())
		}
		for p.accept(':') {
			param.InterfaceBounds = append(param.InterfaceBounds, p.referenceType())
		}
		params = append(params, param)
	}
	return params
}

func (p *signatureParser) javaType() GenericType {
	if kind := p.peek(); kind != 'V' && primitiveName(kind) != "" {
		p.at++
		return GenericType{Kind: kind}
	}
	return p.referenceType()
}

func (p *signatureParser) referenceType() GenericType {
	defer func(depth int) { p.depth = depth }(p.depth)
	switch p.nest(); {
	case p.accept('['):
		return GenericType{Kind: '[', Elem: new(p.javaType())}
	case p.accept('T'):
		t := GenericType{Kind: 'T', Name: p.identifier()}
		p.expect(';')
		return t
	default:
		return p.classType()
	}
}

func (p *signatureParser) classType() GenericType {
	defer func(depth int) { p.depth = depth }(p.depth)
	p.expect('L')
	start := p.at
	for p.identifier(); p.accept('/'); {
		p.identifier()
	}
	t := GenericType{Kind: 'L', Name: p.text[start:p.at]}
	for t.Args = p.typeArguments(); p.accept('.'); p.nest() {
		t = GenericType{Kind: 'L', Outer: new(t), Name: p.identifier(), Args: p.typeArguments()}
	}
	p.expect(';')
	return t
}

func (p *signatureParser) typeArguments() []GenericType {
	var args []GenericType
	for more := p.accept('<'); more; more = p.until('>') {
		switch kind := p.peek(); {
		case p.accept('*'):
			args = append(args, GenericType{Kind: kind})
		case p.accept('+') || p.accept('-'):
			args = append(args, GenericType{Kind: kind, Elem: new(p.referenceType())})
		default:
			args = append(args, p.referenceType())
		}
	}
	return args
}
