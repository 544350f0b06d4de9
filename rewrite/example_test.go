package rewrite_test

import (
	"fmt"
	"log"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/rewrite"
)

// mathClass returns a class with one method, abs. Its limits and frames are computed.
func mathClass() *classfile.Class {
	b := classfile.NewBuilder(classfile.Java17, classfile.AccPublic|classfile.AccSuper, "demo/Math", "java/lang/Object")
	code := b.AddMethod(classfile.AccPublic|classfile.AccStatic, "abs", "(I)I").NewCode(0, 0)
	negative := code.NewLabel()
	code.Load("I", 0).Branch(classfile.OpIflt, negative).Load("I", 0).Return("I")
	code.Bind(negative).Load("I", 0).Invoke(classfile.OpInvokestatic, "demo/Math", "negate", "(I)I").Return("I")
	return must(classfile.Parse(must(rewrite.Write(b, rewrite.Options{}))))
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func printCode(data []byte) {
	code, _ := must(classfile.Parse(data)).Methods[0].Code()
	for in := range code.Instructions() {
		fmt.Println(in.PC, in)
	}
}

// A class from nothing.
func ExampleWrite_build() {
	abs := mathClass().Methods[0]
	code, _ := abs.Code()
	fmt.Println(abs.Flags, abs.Name(), code.MaxStack, code.MaxLocals, must(code.StackMapTable())[0].PC)
	// Output: public static abs 1 1 6
}

// A call at the entry of each method, and one before each return.
func ExampleWrite_instrument() {
	hierarchy := must(rewrite.OpenHierarchy(nil, "")) // the default JDK, and a class path such as "app.jar:lib/*"
	defer hierarchy.Close()

	b := mathClass().Edit()
	for _, m := range b.Methods {
		if m.Code == nil {
			continue
		}
		m.Code.AtEntry().Ldc(b.Pool.String(m.Name)).Invoke(classfile.OpInvokestatic, "demo/Trace", "enter", "(Ljava/lang/String;)V")
		for in := range m.Code.Instructions() {
			if in.Op.IsReturn() {
				m.Code.Before(in.PC).Invoke(classfile.OpInvokestatic, "demo/Trace", "exit", "()V")
			}
		}
	}
	printCode(must(rewrite.Write(b, rewrite.Options{Hierarchy: hierarchy})))
	// Output:
	// 0 ldc "abs"
	// 2 invokestatic demo/Trace.enter:(Ljava/lang/String;)V
	// 5 iload_0
	// 6 iflt 14
	// 9 iload_0
	// 10 invokestatic demo/Trace.exit:()V
	// 13 ireturn
	// 14 iload_0
	// 15 invokestatic demo/Math.negate:(I)I
	// 18 invokestatic demo/Trace.exit:()V
	// 21 ireturn
}

// One instruction in place of a call.
func ExampleWrite_replace() {
	class := mathClass()
	b := class.Edit()
	code := b.Method("abs", "(I)I").Code
	for in := range code.Instructions() {
		if in.Op == classfile.OpInvokestatic && class.Pool.MemberRef(in.Index).Name == "negate" {
			code.Replace(in.PC).Op(classfile.OpIneg)
		}
	}
	printCode(must(rewrite.Write(b, rewrite.Options{})))
	// Output:
	// 0 iload_0
	// 1 iflt 6
	// 4 iload_0
	// 5 ireturn
	// 6 iload_0
	// 7 ineg
	// 8 ireturn
}

// Shading a class, and the name of a resource.
func ExampleRemapper() {
	remapper := rewrite.NewRemapper(rewrite.Renames{
		Packages: map[string]string{"demo": "shaded/demo"},
		Members:  map[rewrite.Member]string{{Class: "demo/Math", Name: "abs", Descriptor: "(I)I"}: "magnitude"},
	})
	class := must(classfile.Parse(must(remapper.Remap(mathClass()))))
	fmt.Println(class.Name(), class.Methods[0].Name())
	fmt.Println(remapper.Text("demo/messages.properties"))
	// Output:
	// shaded/demo/Math magnitude
	// shaded/demo/messages.properties
}
