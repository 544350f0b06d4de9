// Package javaargs parses the command line of the java launcher.
package javaargs

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/layout"
	"github.com/gojvm/gojvm/interp"
)

// An Action is what a command line asks for.
type Action int

// The actions.
const (
	Run Action = iota
	DryRun
	Help
	ExtraHelp
	Version
	FullVersion
	// Show boots a VM only to list, describe or validate modules.
	Show
)

// A Command is a parsed command line.
type Command struct {
	Action  Action
	Config  interp.Config
	Program interp.Program
	// Layout holds the loaders to put beneath those of Config.
	Layout layout.Options

	// ToStdout says that help or the version goes to standard output, as for the options with two dashes.
	ToStdout         bool
	ShowVersion      bool
	PrintCompilation bool
	VerboseClass     bool
	// CPUProfile names the file for Config.CPUProfile.
	CPUProfile string
	// Settings is the -XshowSettings option, whole.
	Settings    string
	ListModules bool
	// DescribeModule is a module's name.
	DescribeModule string
	// Notes are lines for standard error.
	Notes []string
}

type parser struct {
	Command
	position
	lookupEnv     func(string) (string, bool)
	unknown       []string // options
	patches       int
	patchesBase   bool
	inOptionsFile bool
	noArgFiles    bool
	hasClassPath  bool
	source        string // the release given to --source
}

// A position is how far one list of arguments has been read.
type position struct {
	args     []string
	fromFile int  // how many of the first args came from a file, and so name none
	jarMode  bool // the first argument that is no option is a jar
	done     bool // the rest is for the program
}

// Parse reads the arguments, and the environment variables that java does. The text
// of an error is all that is to be printed: java's own lines first, where it has any.
func Parse(args []string, lookupEnv func(string) (string, bool)) (*Command, error) {
	p := &parser{lookupEnv: lookupEnv}
	p.Config.Properties = map[string]string{"sun.java.launcher": "SUN_STANDARD"}
	err := p.parseAll(args)
	if err == nil {
		return &p.Command, nil
	}
	if _, worded := errors.AsType[refusal](err); !worded {
		err = fmt.Errorf("%s: %w", "Error", err)
	}
	return nil, fmt.Errorf("%s%w", strings.Join(append(p.Notes, ""), "\n"), err)
}

// A refusal is an error in java's words.
type refusal string

func (r refusal) Error() string { return string(r) }

// vmRefusal words an option that HotSpot, and not its launcher, would refuse.
func vmRefusal(reason, hint string) error {
	return refusal(reason + "\nError: Could not create the Java Virtual Machine.\n" +
		"Error: A fatal exception has occurred. Program will exit.\nHint: " + hint)
}

// parseAll takes the sources of options in order, the last winning.
func (p *parser) parseAll(args []string) error {
	const launcherVariable = "JDK_JAVA_OPTIONS"
	if value, isSet := p.lookupEnv(launcherVariable); isSet {
		p.Notes = append(p.Notes, "NOTE: Picked up "+launcherVariable+": "+value)
	}
	if err := p.parseVMVariable("JAVA_TOOL_OPTIONS"); err != nil {
		return err
	}
	if err := p.parseVariable(launcherVariable); err != nil {
		return err
	}
	if err := p.parse(splitShebang(args)); err != nil {
		return err
	}
	if err := p.parseVMVariable("_JAVA_OPTIONS"); err != nil {
		return err
	}
	p.warnOfUnknownFlags()
	switch {
	case len(p.unknown) > 0 && !slices.Contains(p.Config.InputArguments, "-XX:+IgnoreUnrecognizedVMOptions"):
		return vmRefusal("Unrecognized option: "+p.unknown[0], "'gojvm --help-extra' lists the options")
	case !p.done && !p.jarMode && p.Action != Show:
		return ErrNoProgram
	}
	main := p.Program.Class + p.Program.Jar + p.Program.Module + p.Program.Source
	p.Config.Properties["sun.java.command"] = strings.Join(append([]string{main}, p.Program.Args...), " ")
	classPath, _ := p.lookupEnv("CLASSPATH")
	return p.settleLayout(classPath)
}

// splitShebang takes apart the options of a "#!" line, which the kernel passes as one argument (JEP 330).
func splitShebang(args []string) []string {
	if len(args) == 0 || !strings.HasPrefix(args[0], "--source") || !strings.ContainsAny(args[0], whitespace) {
		return args
	}
	return append(splitArgFile(args[0]), args[1:]...)
}

// settleLayout fills in the class path's default, which a deployment does without.
func (p *parser) settleLayout(defaultClassPath string) error {
	l, config := &p.Layout, &p.Config
	deployed := !l.Empty()
	if !p.hasClassPath && !deployed {
		config.ClassPath = defaultClassPath
	}
	if config.ClassPath == "" && config.Modules.Main == "" && (p.hasClassPath || !deployed) {
		config.ClassPath = "."
		if p.hasClassPath {
			config.Properties["java.class.path"] = ""
		}
	}
	if p.jarMode && p.Program.Jar == "" && (p.Action == Run || p.Action == DryRun) {
		return missingValue("-jar")
	}
	if l.Jar = p.Program.Jar; l.Jar == "" {
		p.resolveInUserDir()
		l.ClassPath = config.ClassPath
	}
	l.Running, l.Properties = true, config.Properties
	if deployed && p.Program.Module+p.Program.Source != "" {
		return errors.New("--webapp, --bundles and --sandbox run a main class, and not a module or a source file")
	}
	return l.Check()
}

// resolveInUserDir makes the class path relative to -Duser.dir, as the JDK's loader takes it.
func (p *parser) resolveInUserDir() {
	const separator = string(os.PathListSeparator)
	config, dir := &p.Config, p.Config.Properties["user.dir"]
	if dir == "" || config.ClassPath == "" {
		return
	}
	names := classpath.ExpandList(config.ClassPath)
	if _, isSet := config.Properties["java.class.path"]; !isSet {
		config.Properties["java.class.path"] = strings.Join(names, separator)
	}
	for i, name := range names {
		if !filepath.IsAbs(name) {
			names[i] = filepath.Join(dir, name)
		}
	}
	config.ClassPath = strings.Join(names, separator)
}

// ErrNoProgram reports a command line that names nothing to run.
var ErrNoProgram = errors.New("no main class, jar or module is named")

// parseVMVariable reads a variable that on HotSpot is the VM's, and not the launcher's.
func (p *parser) parseVMVariable(name string) error {
	if value, isSet := p.lookupEnv(name); isSet {
		p.Notes = append(p.Notes, "Picked up "+name+": "+value)
	}
	return p.parseVariable(name)
}

func (p *parser) parseVariable(name string) error {
	value, _ := p.lookupEnv(name)
	args, err := splitVariable(name, value)
	if err != nil {
		return err
	}
	return p.parseOptions(args, "environment variable "+name)
}

// parseOptions parses arguments that may not say what to run.
func (p *parser) parseOptions(args []string, origin string) error {
	outer := p.position
	defer func() { p.position = outer }()
	for p.position = (position{args: args}); ; {
		arg, ok, err := p.next()
		if !ok {
			return err
		}
		if !strings.HasPrefix(arg, "-") {
			return refusal("Error: Cannot specify main class in " + origin)
		}
		if err := p.option(arg); err != nil {
			return err
		}
		if p.done || p.jarMode {
			return refusal("Error: Option " + arg + " is not allowed in " + origin)
		}
	}
}

func (p *parser) parse(args []string) error {
	for p.args = args; !p.done; {
		arg, ok, err := p.next()
		if !ok {
			return err
		}
		if !strings.HasPrefix(arg, "-") {
			p.mainClassOrSource(arg)
		} else if err := p.option(arg); err != nil {
			return err
		}
	}
	p.Program.Args = append(p.Program.Args, p.args...)
	return nil
}

// next takes an argument, after expanding an @argfile in its place.
func (p *parser) next() (arg string, ok bool, err error) {
	for len(p.args) > 0 {
		arg, p.args = p.args[0], p.args[1:]
		name, isFile := strings.CutPrefix(arg, "@")
		switch p.fromFile--; {
		case !isFile || name == "" || p.noArgFiles || p.fromFile >= 0:
			return arg, true, nil
		case name[0] == '@':
			return name, true, nil
		}
		inserted, err := ReadArgFile(name)
		if err != nil {
			return "", false, err
		}
		p.args, p.fromFile = append(inserted, p.args...), len(inserted)
	}
	return "", false, nil
}

func (p *parser) mainClassOrSource(arg string) {
	p.done = true
	if p.jarMode {
		p.Program.Jar, p.Config.ClassPath, p.hasClassPath = arg, arg, true
		return
	}
	if _, err := os.Stat(arg); p.source == "" && (err != nil || !strings.HasSuffix(arg, ".java")) {
		p.Program.Class = arg
		return
	}
	p.Program.Source = arg
	p.Config.Modules.Add = append(p.Config.Modules.Add, "ALL-DEFAULT")
	if p.source != "" {
		p.Config.Properties["jdk.internal.javac.source"] = p.source
	}
}
