//go:build !linux || !(amd64 || arm64)

package main

import (
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"strings"

	"github.com/gojvm/gojvm/cmd/gojvm/internal/home"
)

func runJava(_ home.Program, args []string) int {
	switch strings.Join(args, " ") {
	case "-h", "-help", "--help":
		fmt.Print(usage)
		return 0
	case "-X", "--help-extra":
		fmt.Print(extraUsage)
		return 0
	case "-version", "--version":
		fmt.Println(versionLine("runs no Java here"))
		return 0
	}
	fmt.Fprintf(os.Stderr, "gojvm: running Java needs Linux on amd64 or arm64, and this is %s/%s. "+
		"The commands that run nothing work here: see 'gojvm help'.\n", runtime.GOOS, runtime.GOARCH)
	return 1
}

func exit(status int) { os.Exit(status) }

func runPacked(fs.FS, []string) int { return runJava(home.Program{}, nil) }
