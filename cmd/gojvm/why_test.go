package main

import (
	"strings"
	"testing"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

func TestWhy(t *testing.T) {
	t.Chdir(testjdk.Dir(t, testjdk.Files{
		"app.jar": testjdk.Zip(t, calling(t, "app/Main", "log/Log.run"), testjdk.Files{
			testjdk.ManifestName: testjdk.Manifest("Main-Class: app.Main", "Class-Path: log-1.4.jar idle.jar"), "log.xml": `<appender class="log.Named"/>`,
		}),
		"log-1.4.jar": testjdk.Zip(t, calling(t, "log/Log", "log/net/Jndi\"\x1b.run"), calling(t, "log/net/Jndi\"\x1b", "java/lang/System.gc"), calling(t, "log/Named"), coordinates("org.log:log:1.4")),
		"idle.jar":    testjdk.Zip(t, calling(t, "idle/Idle")),
	}))
	runAll(t, "why", []call{
		{"app.jar java.lang.System.gc", 0, "method java.lang.System.gc is reached\n  app.Main.run(Main.java:1)  [app.jar]\n  log.Log.run(Log.java:1)  [org.log:log:1.4]\n" +
			"  log.net.Jndi\"\\u001b.run", ""},
		{"app.jar log.Log#run()V", 0, "is reached", ""},
		{"app.jar log.net", 0, "package log.net is reached", ""},
		{"-jar app.jar org.log:log", 0, "jar org.log:log is reached", ""},
		{"app.jar log.Named", 0, "every chain rests on a guess", ""},
		{"app.jar log.Log idle.jar", 1, "jar idle.jar is not reached", ""},
		{"app.jar java.lang.Runtime.exec", 1, "method java.lang.Runtime.exec is not reached", ""},
		{"app.jar java.util.ArrayList.stream", 1, "method java.util.ArrayList.stream is not reached", ""},
		{"app.jar no.Such", 1, "no class, package or jar of that name", ""},
		{"app.jar log.Log.nothing", 2, "", "class log.Log has no method nothing"},
		{"app.jar", 2, "", "why needs a class"},
		{"app.jar log.Log.run --format json", 0, `{"target":"log.Log.run","kind":"method","reached":true,"guess":false,"chain":[{"class":"app.Main","method":"run",`, ""},
		{"app.jar log.net --format dot", 0, `Jndi\"`, ""},
	})
}

func TestWhyEscapesTheNameOfADamagedEntry(t *testing.T) {
	const entry = "a/\x1bLib.class"
	jar := testjdk.Zip(t, calling(t, "a/\x1bLib"))
	at := strings.Index(jar, entry) + len(entry)
	t.Chdir(testjdk.Dir(t, testjdk.Files{"app.jar": jar[:at] + "\xff\xff\xff\xff" + jar[at+4:]}))
	runAll(t, "why", []call{{"app.jar a", 2, "", `app.jar!/a/\u001bLib.class`}})
}
