package classfile

import (
	"iter"
	"slices"
)

// An attributeKind is an attribute that HotSpot's parser knows.
type attributeKind uint8

const (
	attrUnknown attributeKind = iota + 1
	attrCode
	attrLineNumberTable
	attrLocalVariableTable
	attrLocalVariableTypeTable
	attrStackMapTable
	attrSourceFile
	attrSignature
	attrInnerClasses
	attrConstantValue
	attrExceptions
	attrMethodParameters
	attrSynthetic
	attrDeprecated
	attrEnclosingMethod
	attrBootstrapMethods
	attrNestHost
	attrNestMembers
	attrRecord
	attrPermittedSubclasses
)

// A place is where an attribute table is.
type place uint8

const (
	onClass place = 1 << iota
	onField
	onStaticField
	onMethod
	onCode
	onComponent

	onMember      = onField | onStaticField | onMethod
	onDeclaration = onClass | onMember | onComponent
)

// An attributeRule says where and from which version an attribute counts
// (JVMS tables 4.7-B and 4.7-C). Anywhere else it is ignored.
type attributeRule struct {
	name    string
	places  place
	since   int
	repeats bool
}

// attributeRules is indexed by attributeKind. Those at the end have no kind of
// their own, since only their number is checked.
var attributeRules = [...]attributeRule{
	attrCode:                   {name: "Code", places: onMethod},
	attrLineNumberTable:        {name: "LineNumberTable", places: onCode, repeats: true},
	attrLocalVariableTable:     {name: "LocalVariableTable", places: onCode, repeats: true},
	attrLocalVariableTypeTable: {name: "LocalVariableTypeTable", places: onCode, since: Java5, repeats: true},
	attrStackMapTable:          {name: "StackMapTable", places: onCode, since: Java6},
	attrSourceFile:             {name: "SourceFile", places: onClass},
	attrSignature:              {name: "Signature", places: onDeclaration, since: Java5},
	attrInnerClasses:           {name: "InnerClasses", places: onClass},
	attrConstantValue:          {name: "ConstantValue", places: onStaticField},
	attrExceptions:             {name: "Exceptions", places: onMethod},
	attrMethodParameters:       {name: "MethodParameters", places: onMethod},
	attrSynthetic:              {name: "Synthetic", places: onClass | onMember, repeats: true},
	attrDeprecated:             {name: "Deprecated", places: onClass | onMember, repeats: true},
	attrEnclosingMethod:        {name: "EnclosingMethod", places: onClass, since: Java5},
	attrBootstrapMethods:       {name: "BootstrapMethods", places: onClass, since: Java7},
	attrNestHost:               {name: "NestHost", places: onClass, since: Java11},
	attrNestMembers:            {name: "NestMembers", places: onClass, since: Java11},
	attrRecord:                 {name: "Record", places: onClass, since: Java16},
	attrPermittedSubclasses:    {name: "PermittedSubclasses", places: onClass, since: Java17},

	{name: "SourceDebugExtension", places: onClass},
	{name: "RuntimeVisibleAnnotations", places: onDeclaration, since: Java5},
	{name: "RuntimeInvisibleAnnotations", places: onDeclaration, since: Java5},
	{name: "RuntimeVisibleTypeAnnotations", places: onDeclaration, since: Java5},
	{name: "RuntimeInvisibleTypeAnnotations", places: onDeclaration, since: Java5},
	{name: "RuntimeVisibleParameterAnnotations", places: onMethod, since: Java5},
	{name: "RuntimeInvisibleParameterAnnotations", places: onMethod, since: Java5},
	{name: "AnnotationDefault", places: onMethod, since: Java5},
}

func (kind attributeKind) String() string { return attributeRules[kind].name }

// An attributeHeader is an attribute whose contents are next to be read.
type attributeHeader struct {
	kind   attributeKind
	start  int   // of the contents
	length int64 // as declared, so it may reach past the file
}

// attributes reads an attribute table and yields the attributes that count in
// this place. The loop's body may read their contents or leave them.
func (k *checker) attributes(p place) iter.Seq[attributeHeader] {
	return func(yield func(attributeHeader) bool) {
		var seen uint32
		for n := k.u2(); n > 0 && k.err == nil; n-- {
			a := k.attributeHeader(p, &seen)
			if a.kind != attrUnknown && !yield(a) {
				return
			}
			if k.err == nil {
				k.at = a.start
				k.skip(a.length)
			}
		}
	}
}

// attributeHeader reads a name and length, and adds the kind to the set seen.
func (k *checker) attributeHeader(p place, seen *uint32) attributeHeader {
	if !k.has(attributeHeaderSize) {
		return attributeHeader{kind: attrUnknown}
	}
	name := k.constant(TagUTF8, p.badNameMessage())
	a := attributeHeader{kind: k.attributeKind(name), length: k.u4()}
	a.start = k.at
	rule := &attributeRules[a.kind]
	switch {
	case rule.places&p == 0 || k.major < rule.since:
		a.kind = attrUnknown
	case *seen>>a.kind&1 != 0 && !rule.repeats:
		k.repeatedAttribute(a, p)
		a.kind = attrUnknown
	case a.kind == attrSynthetic || a.kind == attrDeprecated:
		if a.length != 0 {
			k.failIn(a, "Invalid %s %s attribute length %d", a.kind, p, a.length)
		}
	case a.kind == attrSignature:
		k.signature(a, p)
	}
	*seen |= 1 << a.kind
	return a
}

func (k *checker) attributeKind(name int) attributeKind {
	facts := &k.facts[name]
	if facts.attribute == 0 {
		text := k.pool.UTF8(name)
		i := slices.IndexFunc(attributeRules[:], func(r attributeRule) bool { return r.name == text })
		facts.attribute = attributeKind(max(i, int(attrUnknown)))
	}
	return facts.attribute
}

// failIn is failAt for an attribute as a whole.
func (k *checker) failIn(a attributeHeader, format string, args ...any) {
	k.failAt(a.start-attributeHeaderSize, format, args...)
}

// atEndOf reports whether exactly the declared length of an attribute has been read.
func (k *checker) atEndOf(a attributeHeader) bool { return int64(k.at-a.start) == a.length }

// String returns the place as HotSpot's messages name it.
func (p place) String() string {
	switch p {
	case onField, onStaticField:
		return "field"
	case onMethod:
		return "method"
	case onComponent:
		return "Record component"
	default:
		return "classfile"
	}
}

func (p place) badNameMessage() string {
	switch p {
	case onField, onStaticField:
		return "Invalid field attribute index %d"
	case onMethod:
		return "Invalid method attribute name index %d"
	case onCode:
		return "Invalid code attribute name index %d"
	case onComponent:
		return "Invalid Record attribute name index %d"
	default:
		return "Attribute name has bad constant pool index %d"
	}
}

func (k *checker) repeatedAttribute(a attributeHeader, p place) {
	switch {
	case a.kind == attrConstantValue:
		k.failIn(a, "Duplicate ConstantValue attribute")
	case a.kind == attrSourceFile && a.length != 2:
		k.failIn(a, "Wrong SourceFile attribute length")
	case p == onClass || p == onCode || a.kind == attrCode || a.kind == attrExceptions || a.kind == attrMethodParameters:
		k.failIn(a, "Multiple %s attributes", a.kind)
	default:
		k.failIn(a, "Multiple %s attributes for %s", a.kind, p)
	}
}

// signature follows JVMS §4.7.9. HotSpot does not read the text.
func (k *checker) signature(a attributeHeader, p place) {
	switch {
	case a.length == 2 && p == onClass:
		k.constant(TagUTF8, "Invalid constant pool index %d in Signature attribute")
	case a.length == 2:
		k.constant(TagUTF8, "Invalid Signature attribute at constant pool index %d")
	case p == onClass:
		k.failIn(a, "Wrong Signature attribute length %d", a.length)
	case p == onMethod:
		k.failIn(a, "Invalid Signature attribute length %d", a.length)
	case p == onComponent:
		k.failIn(a, "Invalid Signature attribute length %d in Record component", a.length)
	default:
		k.failIn(a, "Wrong size %d for field's Signature attribute", a.length)
	}
}
