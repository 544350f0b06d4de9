package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gojvm/gojvm/cmd/gojvm/internal/layout"
	"github.com/gojvm/gojvm/internal/printable"
)

const layoutHelp = `LAYOUT is one of:
  APP                 a jar, war or directory, whose layout is worked out
  -cp PATH            a class path (default CLASSPATH, else the working directory)
  -jar FILE           an executable jar, or a Spring Boot jar, war or directory
  -p PATH [-m MODULE] a module path
  --webapp WAR_OR_DIR [--common PATH] [-cp PATH] [--delegate]
  --bundles DIR --from NAME[:VERSION] [--boot-delegation PATTERNS]
  --sandbox PATH [--sandbox-module PATH] [--route REGEX]... [-cp PATH]
  @FILE               options from a file, as for java`

const projectHelp = `
  DIR                 a Maven or Gradle project, whose build tool is run to learn the class path`

// layoutFlags are the LAYOUT options of a static command.
type layoutFlags struct {
	layout.Options
	java javaFlags
}

func addLayoutFlags(cmd *cobra.Command) *layoutFlags {
	f, flags := &layoutFlags{}, cmd.Flags()
	flags.StringVar(&f.ClassPath, "class-path", "", "`PATH` of the app loader (also -cp)")
	flags.StringVar(&f.Jar, "jar", "", "executable or Spring Boot `FILE` (also -jar)")
	flags.StringVar(&f.ExtDirs, "ext-dirs", "", "`PATH` of folders whose jars join the ext loader")
	flags.StringVar(&f.BootAppend, "boot-append", "", "`PATH` that the bootstrap loader searches after the JDK (also -Xbootclasspath/a:)")
	f.java.add(cmd)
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

// options returns what the flags say.
func (f *layoutFlags) options(cmd *cobra.Command) layout.Options {
	opts, java := f.Options, &f.java
	if opts.ClassPath == "" && cmd.Flags().Changed("class-path") {
		opts.ClassPath = "."
	}
	opts.JavaHome, opts.Release, opts.Preview, opts.Main = java.javaHome, java.release, java.preview, java.main
	opts.Modules, opts.Properties = java.moduleOptions(), java.systemProperties()
	return opts
}

// open builds the layout of the flags and at most one bare application.
func (f *layoutFlags) open(cmd *cobra.Command, application ...string) (*layout.Layout, error) {
	opts := f.options(cmd)
	for _, name := range application {
		if err := opts.Infer(name); err != nil {
			return nil, err
		}
	}
	return openLayout(cmd, opts)
}

// openLayout prints what was left out of the layout.
func openLayout(cmd *cobra.Command, opts layout.Options) (*layout.Layout, error) {
	l, err := layout.Open(opts)
	if err != nil {
		return nil, err
	}
	for _, skipped := range l.Skipped {
		note(cmd, "left out: "+skipped.Error())
	}
	for _, warning := range l.Warnings {
		note(cmd, warning)
	}
	return l, nil
}

// note prints a remark on standard error.
func note(cmd *cobra.Command, text string) {
	fmt.Fprintln(cmd.ErrOrStderr(), "gojvm:", printable.String(text))
}

// checkFormat refuses a --format that the command does not have.
func checkFormat(format string, known ...string) error {
	if !slices.Contains(known, format) {
		return fmt.Errorf("unknown format %q: use %s", format, strings.Join(known, " or "))
	}
	return nil
}
