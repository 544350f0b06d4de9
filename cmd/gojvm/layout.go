package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gojvm/gojvm/internal/layout"
	"github.com/gojvm/gojvm/internal/printable"
)

const layoutHelp = `LAYOUT is one of:
  APP                 a jar, war or directory, whose layout is worked out
  -cp PATH            a class path (default CLASSPATH, else the working directory)
  -jar FILE           an executable jar, or a Spring Boot jar, war or directory
  --webapp WAR_OR_DIR [--common PATH] [-cp PATH] [--delegate]
  --bundles DIR --from NAME[:VERSION] [--boot-delegation PATTERNS]
  --sandbox PATH [--sandbox-module PATH] [--route REGEX]... [-cp PATH]`

// layoutFlags are the LAYOUT options of a static command.
type layoutFlags struct {
	layout.Options
	properties []string
}

func addLayoutFlags(cmd *cobra.Command) *layoutFlags {
	f, flags := &layoutFlags{}, cmd.Flags()
	flags.StringVar(&f.ClassPath, "class-path", "", "`PATH` of the app loader (also -cp)")
	flags.StringVar(&f.Jar, "jar", "", "executable or Spring Boot `FILE` (also -jar)")
	flags.StringVar(&f.ExtDirs, "ext-dirs", "", "`PATH` of folders whose jars join the ext loader")
	flags.StringVar(&f.JavaHome, "java-home", "", "`DIR` of the JDK, 8 or later (default JAVA_HOME, else java on PATH)")
	flags.StringSliceVar(&f.AddModules, "add-modules", nil, "JDK `MODULES` beyond the default ones")
	flags.StringArrayVarP(&f.properties, "property", "D", nil, "system property `NAME=VALUE`, such as java.ext.dirs or loader.path")
	flags.StringVar(&f.Webapp, "webapp", "", "web application `WAR_OR_DIR`, loaded as by Tomcat")
	flags.StringVar(&f.Common, "common", "", "`PATH` of Tomcat's common loader")
	flags.BoolVar(&f.Delegate, "delegate", false, "make the web application ask its parent first")
	flags.StringVar(&f.Bundles, "bundles", "", "`DIR` of OSGi bundles")
	flags.StringVar(&f.From, "from", "", "the bundle, `NAME[:VERSION]`, whose loader is asked")
	flags.StringVar(&f.BootDelegation, "boot-delegation", "", "package `PATTERNS` that bundles ask of the parent first")
	flags.StringVar(&f.Sandbox, "sandbox", "", "`PATH` of a sandbox's isolating loader")
	flags.StringVar(&f.SandboxModule, "sandbox-module", "", "`PATH` of a module in the sandbox")
	flags.StringArrayVar(&f.Routes, "route", nil, "`REGEX` of the classes that the module takes from the sandbox")
	return f
}

// open builds the layout of the flags and at most one bare application, and
// prints what was left out of it.
func (f *layoutFlags) open(cmd *cobra.Command, application ...string) (*layout.Layout, error) {
	if f.ClassPath == "" && cmd.Flags().Changed("class-path") {
		f.ClassPath = "."
	}
	f.Properties = map[string]string{}
	for _, property := range f.properties {
		name, value, _ := strings.Cut(property, "=")
		f.Properties[name] = value
	}
	for _, name := range application {
		if err := f.Infer(name); err != nil {
			return nil, err
		}
	}
	l, err := layout.Open(f.Options)
	if err != nil {
		return nil, err
	}
	for _, skipped := range l.Skipped {
		fmt.Fprintln(cmd.ErrOrStderr(), "gojvm: left out:", printable.String(skipped.Error()))
	}
	for _, warning := range l.Warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "gojvm:", printable.String(warning))
	}
	return l, nil
}

// checkFormat refuses a --format that the command does not have.
func checkFormat(format string, known ...string) error {
	if !slices.Contains(known, format) {
		return fmt.Errorf("unknown format %q: use %s", format, strings.Join(known, " or "))
	}
	return nil
}
