package callgraph_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/callgraph"
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

// calling makes a class whose method run calls one other.
func calling(class, owner, method string) *fstest.MapFile {
	b := classfile.NewBuilder(classfile.Java8, classfile.AccPublic, class, "java/lang/Object")
	b.AddMethod(classfile.AccPublic|classfile.AccStatic, "run", "()V").NewCode(0, 0).
		Invoke(classfile.OpInvokestatic, owner, method, "()V").Op(classfile.OpReturn)
	return &fstest.MapFile{Data: must(b.Bytes())}
}

// Can the application get to System.gc, and through which library?
func Example() {
	files := fstest.MapFS{
		"classes/shop/Main.class":                       calling("shop/Main", "log/Log", "run"),
		"lib/log/Log.class":                             calling("log/Log", "java/lang/System", "gc"),
		"lib/META-INF/maven/org.log/log/pom.properties": {Data: []byte("groupId=org.log\nartifactId=log\nversion=1.4")},
	}
	system := must(loader.NewSystem(loader.Options{JDK: must(classpath.FindJDK("")), FS: files, ClassPath: "classes"}))
	defer system.Close()
	system.ClassPath().AppendList("lib")

	graph := must(callgraph.Build(context.Background(), system, callgraph.Options{Packages: []string{"shop"}}))
	reach, _ := graph.Application()
	chain := reach.Chain(func(c *loader.Class, m *loader.Method) bool {
		return c.Name() == "java/lang/System" && m != nil && m.Name() == "gc"
	})
	for _, step := range chain {
		fmt.Printf("%s %s.%s [%s]\n", step.Kind, step.Class, step.Method.Name(), step.Class.Source().Source.Coordinates())
	}
	// Output:
	// root shop.Main.run []
	// call log.Log.run [org.log:log:1.4]
	// call java.lang.System.gc []
}
