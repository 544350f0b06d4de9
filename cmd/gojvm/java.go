//go:build linux && (amd64 || arm64)

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/home"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/javaargs"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/pack"
	"github.com/gojvm/gojvm/internal/printable"
	"github.com/gojvm/gojvm/interp"
	"github.com/gojvm/gojvm/loader"
)

// runJava is the java command, or a program of a home unless that is the zero value. It returns the exit status.
func runJava(program home.Program, args []string) int {
	command, err := javaargs.Parse(program.JavaArgs(args), program.LookupEnv)
	if errors.Is(err, javaargs.ErrNoProgram) {
		fmt.Fprint(os.Stderr, usage)
		return 1
	} else if err != nil {
		fmt.Fprintln(os.Stderr, printableLines(err.Error()))
		return 1
	}
	command.Config.JavaHome = cmp.Or(command.Config.JavaHome, program.Home)
	return exitStatus(perform(command))
}

// runPacked runs the program that gojvm pack has put in this executable.
func runPacked(files fs.FS, args []string) int {
	command, err := pack.Command(files, args, os.LookupEnv)
	if err == nil {
		err = perform(command)
	}
	return exitStatus(err)
}

func exitStatus(err error) int {
	switch exit, isExit := errors.AsType[*interp.ExitError](err); {
	case err == nil:
		return 0
	case isExit:
		return exit.Code
	default:
		fmt.Fprintln(os.Stderr, "Error:", printableLines(err.Error()))
	}
	return 1
}

func perform(command *javaargs.Command) error {
	for _, note := range command.Notes {
		fmt.Fprintln(os.Stderr, note)
	}
	out := os.Stderr
	if command.ToStdout {
		out = os.Stdout
	}
	switch command.Action {
	case javaargs.Help:
		_, err := fmt.Fprint(out, usage)
		return err
	case javaargs.ExtraHelp:
		_, err := fmt.Fprint(out, extraUsage)
		return err
	}
	// "java OPTIONS -version" is how people try out options of the module system.
	triesModules := command.Action == javaargs.Version &&
		slices.ContainsFunc(command.Config.InputArguments, func(arg string) bool { return strings.HasPrefix(arg, "--") })
	if command.Settings != "" || command.Action == javaargs.Show || triesModules {
		if err := show(command); err != nil || command.Action == javaargs.Show {
			return err
		}
	}
	if command.Action == javaargs.FullVersion {
		return printFullVersion(out, command)
	}
	if command.Action == javaargs.Version || command.ShowVersion {
		if err := printVersion(out, command); err != nil || command.Action == javaargs.Version {
			return err
		}
	}
	return runProgram(command)
}

// printVersion keeps the form of java's first line, which start scripts parse.
func printVersion(out io.Writer, command *javaargs.Command) error {
	modes := [...]string{interp.Mixed: "mixed mode", interp.Interpreted: "interpreted mode", interp.Compiled: "compiled mode"}
	jdk, noJDK := classpath.FindJDK(command.Config.JavaHome)
	if noJDK == nil {
		fmt.Fprintf(out, "openjdk version %q\nClass library in %s\n", cmp.Or(jdk.Version, strconv.Itoa(jdk.Release)), jdk.Home)
	}
	_, err := fmt.Fprintln(out, versionLine(modes[command.Config.Compiler.Mode]))
	return cmp.Or(noJDK, err)
}

func printFullVersion(out io.Writer, command *javaargs.Command) error {
	jdk, err := classpath.FindJDK(command.Config.JavaHome)
	if err != nil {
		return err
	}
	format := "openjdk full version %q\n"
	if command.ToStdout {
		format = "openjdk %s\n"
	}
	_, err = fmt.Fprintf(out, format, cmp.Or(jdk.Version, strconv.Itoa(jdk.Release)))
	return err
}

func runProgram(command *javaargs.Command) error {
	debug.SetMaxThreads(math.MaxInt32) // each Java thread may be in a slow system call
	config, signals := command.Config, newSignalRelay()
	config.Stdin, config.Stdout, config.Stderr, config.Signals = os.Stdin, os.Stdout, os.Stderr, signals.change
	config.JNI = jniSupport()
	if command.PrintCompilation {
		config.Compiler.Log = os.Stdout
	}
	if command.VerboseClass {
		config.ClassLoaded = logClass
	}
	if command.CPUProfile != "" {
		file, err := os.Create(command.CPUProfile)
		if err != nil {
			return fmt.Errorf("--cpuprofile: %w", err)
		}
		defer file.Close()
		config.CPUProfile = file
	}
	tools := newAttachListener(config.InputArguments)
	defer tools.close()
	config.Booted = func(vm *interp.VM) {
		if tools.eager {
			tools.open(vm)
		}
		go signals.deliverTo(vm, tools)
	}
	vm, err := interp.New(config)
	if err != nil {
		return err
	}
	defer controlOnDemand(vm)()
	return launch(vm, command)
}

func logClass(c *loader.Class) {
	fmt.Printf("[class,load] %s loader: %s source: %s\n",
		printable.String(c.String()), printable.String(c.Loader().Name()), printable.String(cmp.Or(c.Source().Location, "generated")))
}
