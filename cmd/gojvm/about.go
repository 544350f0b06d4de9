package main

import (
	_ "embed"
	"fmt"
	"runtime"
	"runtime/debug"
)

var (
	//go:embed usage.txt
	usage string
	//go:embed usage_extra.txt
	extraUsage string
)

// versionLine names this build. Go records the commit of one that is made in a clone.
func versionLine(mode string) string {
	version, commit := "(unknown version)", ""
	if build, ok := debug.ReadBuildInfo(); ok {
		version = build.Main.Version
		for _, setting := range build.Settings {
			if setting.Key == "vcs.revision" {
				commit = fmt.Sprintf("commit %.12s, ", setting.Value)
			}
		}
	}
	return fmt.Sprintf("gojvm %s (%s%s, %s)", version, commit, runtime.Version(), mode)
}
