package classfile_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/gojvm/gojvm/classfile"
)

// mathClass returns a class file with one method, abs.
func mathClass() []byte {
	b := classfile.NewBuilder(classfile.Java17, classfile.AccPublic|classfile.AccSuper, "demo/Math", "java/lang/Object")
	code := b.AddMethod(classfile.AccPublic|classfile.AccStatic, "abs", "(I)I").NewCode(1, 1)
	negative := code.NewLabel()
	code.Load("I", 0).Branch(classfile.OpIflt, negative).Load("I", 0).Return("I")
	code.Bind(negative).Frame(classfile.FrameTypes("I"), nil).Load("I", 0).Op(classfile.OpIneg).Return("I")
	data, err := b.Bytes()
	if err != nil {
		log.Fatal(err)
	}
	return data
}

func ExampleParse() {
	class, err := classfile.Parse(mathClass())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(class.Name(), "extends", class.SuperName())
	code, _ := class.Method("abs", "(I)I").Code()
	for in, err := range code.Instructions() {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(in.PC, in.Op)
	}
	// Output:
	// demo/Math extends java/lang/Object
	// 0 iload_0
	// 1 iflt
	// 4 iload_0
	// 5 ireturn
	// 6 iload_0
	// 7 ineg
	// 8 ireturn
}

func ExampleParseMethodDescriptor() {
	d, err := classfile.ParseMethodDescriptor("(J[Ljava/lang/String;)V")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(d.Params, d.Slots())
	// Output: [long java.lang.String[]] 3
}

func ExampleParseChecked() {
	_, err := classfile.ParseChecked(mathClass(), classfile.CheckOptions{Release: 11, Name: "demo/Math"})
	if e, ok := errors.AsType[*classfile.FormatError](err); ok {
		fmt.Println(e.Kind, "at byte", e.Offset)
	}
	// Output: java.lang.UnsupportedClassVersionError at byte 4
}

func ExampleNewBuilder() {
	b := classfile.NewBuilder(classfile.Java17, classfile.AccPublic|classfile.AccSuper, "Hello", "java/lang/Object")
	b.AddMethod(classfile.AccPublic|classfile.AccStatic, "main", "([Ljava/lang/String;)V").NewCode(2, 1).
		Field(classfile.OpGetstatic, "java/lang/System", "out", "Ljava/io/PrintStream;").
		Ldc(b.Pool.String("Hello")).
		Invoke(classfile.OpInvokevirtual, "java/io/PrintStream", "println", "(Ljava/lang/String;)V").
		Op(classfile.OpReturn)
	data, err := b.Bytes()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%X\n", data[:4])
	// Output: CAFEBABE
}

func ExampleClass_Edit() {
	class, err := classfile.Parse(mathClass())
	if err != nil {
		log.Fatal(err)
	}
	b := class.Edit()
	b.Method("abs", "(I)I").Name = "magnitude"
	b.AddField(classfile.AccStatic|classfile.AccFinal, "ANSWER", "I").SetConstantValue(b.Pool.Int(42))
	data, err := b.Bytes()
	if err != nil {
		log.Fatal(err)
	}

	if class, err = classfile.ParseChecked(data, classfile.CheckOptions{}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(class.Methods[0].Name(), class.Pool.Int(class.Fields[0].ConstantValue()))
	// Output: magnitude 42
}

func ExampleParseMethodSignature() {
	s, err := classfile.ParseMethodSignature("<T:Ljava/lang/Number;>(Ljava/util/List<+TT;>;)TT;")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.TypeParams, s.Params, s.Return)
	// Output: [T extends java.lang.Number] [java.util.List<? extends T>] T
}
