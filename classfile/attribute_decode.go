package classfile

// Decode returns the contents of a standard attribute (JVMS §4.7), or a
// [*FormatError] if they are malformed. The result's type goes by the name:
//
//	AnnotationDefault                           as [Element.Value]
//	BootstrapMethods                            []BootstrapMethod
//	ConstantValue                               int, a pool index
//	Deprecated, Synthetic                       struct{}
//	EnclosingMethod                             *EnclosingMethod
//	Exceptions, NestMembers                     []string
//	InnerClasses                                []InnerClass
//	LineNumberTable                             []LineNumber
//	LocalVariableTable, LocalVariableTypeTable  []LocalVariable
//	MethodParameters                            []MethodParameter
//	Module                                      *Module
//	ModuleMainClass, NestHost                   string
//	ModulePackages, PermittedSubclasses         []string
//	Record                                      []RecordComponent
//	Runtime…Annotations                         []Annotation
//	Runtime…ParameterAnnotations                [][]Annotation
//	Runtime…TypeAnnotations                     []TypeAnnotation
//	Signature, SourceDebugExtension, SourceFile string
//	StackMapTable                               []Frame
//
// For Code, which [Member.Code] reads, and any other name, it is the raw []byte.
// Decode does not ask whether the attribute belongs where it is.
func (a Attribute) Decode() (any, error) {
	if a.pool == nil {
		a.pool = new(Pool)
	}
	return decode(a, (*decoder).byName)
}

func (d *decoder) byName() any {
	switch d.Name {
	case "AnnotationDefault":
		return d.elementValue()
	case "BootstrapMethods":
		return d.bootstrapMethods()
	case "ConstantValue":
		return d.loadable()
	case "Deprecated", "Synthetic":
		return struct{}{}
	case "EnclosingMethod":
		return d.enclosingMethod()
	case "Exceptions", "NestMembers", "PermittedSubclasses":
		return d.classNames()
	case "InnerClasses":
		return d.innerClasses()
	case "LineNumberTable":
		return d.lineNumbers()
	case "LocalVariableTable", "LocalVariableTypeTable":
		return d.localVariables()
	case "MethodParameters":
		return d.methodParameters()
	case "Module":
		return d.module()
	case "ModuleMainClass", "NestHost":
		return d.className()
	case "ModulePackages":
		return d.packageNames()
	case "Record":
		return d.record()
	case "RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations":
		return d.annotations()
	case "RuntimeVisibleParameterAnnotations", "RuntimeInvisibleParameterAnnotations":
		return d.parameterAnnotations()
	case "RuntimeVisibleTypeAnnotations", "RuntimeInvisibleTypeAnnotations":
		return d.typeAnnotations()
	case "Signature", "SourceFile":
		return d.utf8()
	case "SourceDebugExtension":
		return view(d.rest())
	case "StackMapTable":
		return d.frames()
	default:
		return d.rest()
	}
}

func (d *decoder) rest() []byte {
	rest := d.Data[d.at:]
	d.at = len(d.Data)
	return rest
}
