// Package javaargs parses the command line of the java launcher.
package javaargs

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/internal/layout"
	"github.com/gojvm/gojvm/interp"
)

// An Action is what a command line asks for.
type Action int

// The actions.
const (
	Run Action = iota
	DryRun
	Help
	Version
)

// A Command is a parsed command line.
type Command struct {
	Action  Action
	Config  interp.Config
	Program interp.Program
	// Layout holds the loaders to put beneath those of Config.
	Layout layout.Options

	// ToStdout says that help or the version goes to standard output, as for the options with two dashes.
	ToStdout     bool
	ShowVersion  bool
	VerboseClass bool
	// Notes are lines for standard error.
	Notes []string
}

type parser struct {
	Command
	args         []string
	fromFile     int // how many of the first args came from a file, and so name none
	noArgFiles   bool
	hasClassPath bool
	source       string // the release given to --source
	done         bool   // the rest is for the program
}

// Parse reads the arguments, and the environment variables that java does.
func Parse(args []string, getenv func(string) string) (*Command, error) {
	p := &parser{}
	p.Config.Properties = map[string]string{"sun.java.launcher": "SUN_STANDARD"}
	for _, variable := range []struct{ name, note string }{{"JAVA_TOOL_OPTIONS", "Picked up "}, {"JDK_JAVA_OPTIONS", "NOTE: Picked up "}} {
		if err := p.parseVariable(variable.name, getenv(variable.name), variable.note); err != nil {
			return nil, err
		}
	}
	if err := p.parse(args); err != nil {
		return nil, err
	}
	if !p.done {
		return nil, ErrNoProgram
	}
	if err := p.settleLayout(getenv("CLASSPATH")); err != nil {
		return nil, err
	}
	main := p.Program.Class + p.Program.Jar + p.Program.Module + p.Program.Source
	p.Config.Properties["sun.java.command"] = strings.Join(append([]string{main}, p.Program.Args...), " ")
	return &p.Command, nil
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
	}
	if l.Jar = p.Program.Jar; l.Jar == "" {
		l.ClassPath = config.ClassPath
	}
	l.Running, l.Properties = true, config.Properties
	if deployed && p.Program.Module+p.Program.Source != "" {
		return errors.New("--webapp, --bundles and --sandbox run a main class, and not a module or a source file")
	}
	return l.Check()
}

// ErrNoProgram reports a command line that names nothing to run.
var ErrNoProgram = errors.New("no main class, jar or module is named")

func (p *parser) parseVariable(name, value, note string) error {
	if value == "" {
		return nil
	}
	p.Notes = slices.Insert(p.Notes, 0, note+name+": "+value)
	args, err := splitVariable(name, value)
	if err == nil {
		err = p.parse(args)
	}
	if err == nil && p.done {
		return fmt.Errorf("the environment variable %s may hold options only, and not name what to run", name)
	}
	return err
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
		inserted, err := readArgFile(name)
		if err != nil {
			return "", false, err
		}
		p.args, p.fromFile = append(inserted, p.args...), len(inserted)
	}
	return "", false, nil
}

func (p *parser) mainClassOrSource(arg string) {
	p.done = true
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
