package webapp_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/webapp"
)

func Example() {
	files := fstest.MapFS{"shared/log.xml": {}, "shop/WEB-INF/classes/log.xml": {}}
	system, err := loader.NewSystem(loader.Options{ClassPath: "shared", FS: files})
	if err != nil {
		log.Fatal(err)
	}
	defer system.Close()
	for _, delegate := range []bool{false, true} {
		app, err := webapp.Open(system.App(), "shop", webapp.Options{Delegate: delegate, FS: files})
		if err != nil {
			log.Fatal(err)
		}
		found, _ := app.Loader().Resource(context.Background(), "log.xml")
		fmt.Println(found.Location)
		_ = app.Close()
	}
	// Output:
	// shop/WEB-INF/classes/log.xml
	// shared/log.xml
}

func ExampleWatcher() {
	files := fstest.MapFS{"shop/WEB-INF/classes/Old.class": {}}
	system, err := loader.NewSystem(loader.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer system.Close()
	w, err := webapp.Watch(system.App(), "shop", webapp.WatchOptions{Options: webapp.Options{FS: files}})
	if err != nil {
		log.Fatal(err)
	}
	defer w.Close()

	old := w.Current()
	files["shop/WEB-INF/classes/New.class"] = &fstest.MapFile{}
	fresh, err := w.Next(context.Background()) // a server calls this in a loop
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(old.Stopped(), fresh.Stopped())
	// Output: true false
}
