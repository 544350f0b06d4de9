package classfile_test

import (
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
