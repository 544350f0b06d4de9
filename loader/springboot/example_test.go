package springboot_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/springboot"
)

func Example() {
	// For a real archive, use classpath.Open("app.jar").
	root := classpath.FromFS(fstest.MapFS{
		"META-INF/MANIFEST.MF":                    {Data: []byte("Start-Class: shop.Shop\n")},
		"BOOT-INF/classes/application.properties": {},
	}, "app")
	system, err := loader.NewSystem(loader.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer system.Close()
	system.ClassPath().Append(root)

	archive, err := springboot.Open(root, springboot.Options{Release: system.Release()})
	if err != nil {
		log.Fatal(err)
	}
	defer archive.Close()
	start, _ := archive.StartClass()
	settings, _ := archive.NewLoader(system.App()).Resource(context.Background(), "application.properties")
	fmt.Println(start, settings.Location)
	// Output: shop.Shop app/BOOT-INF/classes/application.properties
}
