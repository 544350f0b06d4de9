package linkage_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/linkage"
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func ExampleCheck() {
	// A class that calls a method which String does not have.
	b := classfile.NewBuilder(classfile.Java8, classfile.AccPublic, "Main", "java/lang/Object")
	b.AddMethod(classfile.AccStatic, "run", "()V").NewCode(0, 0).
		Invoke(classfile.OpInvokestatic, "java/lang/String", "shout", "()V").Op(classfile.OpReturn)
	files := fstest.MapFS{"classes/Main.class": {Data: must(b.Bytes())}}

	system := must(loader.NewSystem(loader.Options{JDK: must(classpath.FindJDK("")), FS: files, ClassPath: "classes"}))
	defer system.Close()
	report := must(linkage.Check(context.Background(), system, linkage.Options{Own: system.ClassPath().Sources()}))
	for _, f := range report.Findings {
		fmt.Println(f.Severity, f.Error, f.Message, "in", f.At.Method)
	}
	// Output: error java.lang.NoSuchMethodError 'void java.lang.String.shout()' in run
}
