package verifier_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/verifier"
)

func ExampleVerify() {
	// A method that calls String.length on an Object, with no cast.
	b := classfile.NewBuilder(classfile.Java17, classfile.AccPublic, "demo/Text", "java/lang/Object")
	b.SetSourceFile("Text.java")
	b.AddMethod(classfile.AccStatic, "size", "(Ljava/lang/Object;)I").NewCode(1, 1).
		Line(12).
		Op(classfile.OpAload0).
		Invoke(classfile.OpInvokevirtual, "java/lang/String", "length", "()I").
		Op(classfile.OpIreturn)
	data, err := b.Bytes()
	if err != nil {
		log.Fatal(err)
	}
	class, err := classfile.ParseChecked(data, classfile.CheckOptions{})
	if err != nil {
		log.Fatal(err)
	}

	// The classes that it needs come from the JDK.
	jdk, err := classpath.FindJDK("")
	if err != nil {
		log.Fatal(err)
	}
	image, err := jdk.OpenImage()
	if err != nil {
		log.Fatal(err)
	}
	base, _ := image.Module("java.base")
	namespace := verifier.NewNamespace(func(name string) ([]byte, error) { return base.ReadFile(name + ".class") })
	hierarchy, err := namespace.Hierarchy(class)
	if err != nil {
		log.Fatal(err)
	}
	defer image.Close()

	err = verifier.Verify(class, hierarchy, verifier.Options{})
	if rejection, ok := errors.AsType[*verifier.Error](err); ok {
		fmt.Println(rejection.Kind)
		fmt.Print(rejection.Report())
	}
	// Output:
	// java.lang.VerifyError
	// Text.java:12: Bad type on operand stack (JVMS §4.10.1.9)
	//   in demo/Text.size(Ljava/lang/Object;)I @1
	//         0  aload_0
	//   >     1  invokevirtual java/lang/String.length:()I
	//         4  ireturn
	//   expected java/lang/String, found java/lang/Object in stack slot 0
	//   frame at 1:
	//     locals  0: java/lang/Object
	//     stack   0: java/lang/Object
}
