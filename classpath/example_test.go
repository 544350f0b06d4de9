package classpath_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/gojvm/gojvm/classpath"
)

func ExamplePath() {
	p := classpath.NewPath(classpath.Options{Release: 17, FS: fstest.MapFS{
		"conf/app.properties":     {Data: []byte("mode=live")},
		"defaults/app.properties": {Data: []byte("mode=test")},
	}})
	defer p.Close()
	p.AppendList("conf")
	p.AppendList("defaults")
	for _, e := range p.FindAll("app.properties") {
		fmt.Println(e.Location())
	}
	// Output:
	// conf/app.properties
	// defaults/app.properties
}

func ExampleImage() {
	jdk, err := classpath.FindJDK("")
	if err != nil {
		log.Fatal(err)
	}
	image, err := jdk.OpenImage()
	if err != nil {
		log.Fatal(err)
	}
	defer image.Close()
	module, _ := image.ModuleOf("java/sql")
	e, _ := image.Find(module, "java/sql/Date.class")
	fmt.Println(e.Location())
	// Output: jrt:/java.sql/java/sql/Date.class
}

func ExampleParseManifest() {
	m, err := classpath.ParseManifest([]byte("Main-Class: com.exam\r\n ple.Main\r\n"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Get("main-class"))
	// Output: com.example.Main
}
