// Package pack gathers a program and the part of a JDK that it needs: gojvm pack.
package pack

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/javaargs"
	"github.com/gojvm/gojvm/internal/packed"
	"github.com/gojvm/gojvm/internal/runnable"
)

// A file is one to be written, by its name within the pack.
type file struct {
	name  string
	write func(io.Writer) error
}

func fileOf(name string, data []byte) file {
	return file{name, func(out io.Writer) error {
		_, err := out.Write(data)
		return err
	}}
}

// A Pack is ready to be written, until it is closed.
type Pack struct {
	jdk      *jdkModules
	kept     map[string]bool
	manifest packed.Manifest
	files    []file
}

// noProgram stands in for the main class that a library lacks.
const noProgram = "<none>"

// Plan takes java's arguments. They name a program, unless the pack is a library's.
// The output, which need not exist, is kept out of it.
func Plan(args []string, isLibrary bool, output string) (_ *Pack, err error) {
	command, err := parse(args, isLibrary)
	if err != nil {
		return nil, err
	}
	jdk, err := classpath.FindJDK(command.Config.JavaHome)
	if err != nil {
		return nil, err
	}
	if err := runnable.Check(jdk.Home, jdk.Release); err != nil {
		return nil, err
	}
	image, err := jdk.OpenImage()
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, image.Close())
		}
	}()
	p := &Pack{kept: map[string]bool{}, manifest: manifestOf(command)}
	if p.jdk, err = readModules(image); err != nil {
		return nil, err
	}
	classPath := classpath.NewPath(classpath.Options{Release: jdk.Release})
	defer classPath.Close()
	if err := p.openProgram(classPath, command); err != nil {
		return nil, err
	}
	if err := p.chooseModules(command, classPath); err != nil {
		return nil, err
	}
	if p.files, err = p.homeFiles(jdk.Home); err != nil {
		return nil, err
	}
	if err := p.addClassPath(classPath.Sources(), output); err != nil {
		return nil, err
	}
	manifest, err := json.MarshalIndent(p.manifest, "", "\t")
	p.files = append(p.files, fileOf(packed.ManifestFile, append(manifest, '\n')))
	return p, err
}

// parse ignores the environment, so that the command line alone says what is packed.
func parse(args []string, isLibrary bool) (*javaargs.Command, error) {
	noEnvironment := func(string) (string, bool) { return "", false }
	command, err := javaargs.Parse(args, noEnvironment)
	if errors.Is(err, javaargs.ErrNoProgram) && isLibrary {
		command, err = javaargs.Parse(append(slices.Clip(args), noProgram), noEnvironment)
	}
	if errors.Is(err, javaargs.ErrNoProgram) {
		return nil, errors.New("pack needs -cp PATH and a main class, or -jar APP")
	} else if err != nil {
		return nil, err
	}
	config, l := command.Config, command.Layout
	isGiven := map[string]bool{
		"the module path":                        config.Modules.Path+config.Modules.UpgradePath+command.Program.Module+config.Properties["jdk.module.patch.0"] != "",
		"a source file":                          command.Program.Source != "",
		"-javaagent":                             len(config.Agents) > 0,
		"-Xbootclasspath/a or --ext-dirs":        config.BootClassPath+config.ExtDirs != "",
		"--webapp, --bundles or --sandbox":       l.Webapp+l.Bundles+l.Sandbox != "",
		"an option that stands in for a program": command.Action != javaargs.Run,
	}
	for _, what := range slices.Sorted(maps.Keys(isGiven)) {
		if isGiven[what] {
			return nil, fmt.Errorf("pack takes a class path or a jar, and not %s", what)
		}
	}
	return command, nil
}

func manifestOf(command *javaargs.Command) packed.Manifest {
	c := command.Config
	m := packed.Manifest{
		Format: packed.Format, Properties: maps.Clone(c.Properties), SystemAssertions: c.SystemAssertions, Preview: c.Preview,
		MaxHeap: c.MaxHeap, StackSize: c.StackSize, AddOpens: c.Modules.AddOpens, AddExports: c.Modules.AddExports, AddReads: c.Modules.AddReads,
		EnableNativeAccess: c.Modules.EnableNativeAccess, MainClass: strings.TrimSuffix(command.Program.Class, noProgram), Args: command.Program.Args,
	}
	for _, ofLauncher := range []string{"sun.java.launcher", "sun.java.command", "java.class.path"} {
		delete(m.Properties, ofLauncher)
	}
	for _, a := range c.Assertions {
		m.Assertions = append(m.Assertions, packed.Assertion(a))
	}
	// Either option would make each start resolve the modules anew. Only an incubator module is not resolved by default.
	m.Options = slices.DeleteFunc(slices.Clone(c.InputArguments), func(option string) bool {
		return strings.HasPrefix(option, "--add-modules=") || strings.HasPrefix(option, "--limit-modules=")
	})
	for name := range strings.SplitSeq(strings.Join(c.Modules.Add, ","), ",") {
		if strings.HasPrefix(name, "jdk.incubator.") {
			m.AddModules, m.Options = append(m.AddModules, name), append(m.Options, "--add-modules="+name)
		}
	}
	return m
}

// openProgram refuses what java would pass over, or find wrong only when the program is run.
func (p *Pack) openProgram(classPath *classpath.Path, command *javaargs.Command) error {
	switch jar, main := command.Program.Jar, p.manifest.MainClass; {
	case jar != "":
		if err := classPath.AppendFile(jar); err != nil {
			return err
		}
		root := classPath.Sources()[0]
		if manifest, err := root.Manifest(); err != nil || manifest.Get("Main-Class")+manifest.Get("Start-Class") == "" {
			return cmp.Or(err, fmt.Errorf("%s has no Main-Class in its manifest; name the class: -cp %[1]s CLASS", jar))
		}
	case main != "":
		classPath.AppendList(command.Config.ClassPath)
		name := classfile.InternalName(main)
		_, found := classPath.Find(name + ".class")
		if module := p.jdk.byPackage[path.Dir(name)]; module != "" {
			p.jdk.require(p.kept, module)
		} else if !found && len(classPath.Skipped()) == 0 {
			return fmt.Errorf("there is no class %s in the class path %s", main, command.Config.ClassPath)
		}
	case command.Config.ClassPath != ".": // the default, which a library does without
		classPath.AppendList(command.Config.ClassPath)
	}
	if skipped := classPath.Skipped(); len(skipped) > 0 {
		return skipped[0]
	}
	return nil
}

func (p *Pack) chooseModules(command *javaargs.Command, classPath *classpath.Path) error {
	options := command.Config.Modules
	p.jdk.require(p.kept, baseModule)
	if err := p.jdk.requireNamed(p.kept, slices.Concat(options.Add, options.Limit)); err != nil || len(options.Limit) > 0 {
		return err
	}
	for module, isNamed := range p.jdk.namedBy(classPath.Sources(), classPath.Release()) {
		if isNamed {
			p.jdk.require(p.kept, module)
		}
	}
	for _, option := range slices.Concat(options.AddOpens, options.AddExports) {
		module, _, _ := strings.Cut(option, "/")
		p.jdk.require(p.kept, module)
	}
	for property := range command.Config.Properties {
		if strings.HasPrefix(property, "com.sun.management.") {
			p.jdk.require(p.kept, "jdk.management.agent")
		}
	}
	p.jdk.addProviders(p.kept)
	return nil
}

// addClassPath keeps the names of the jars, which some programs look at.
func (p *Pack) addClassPath(sources []*classpath.Source, output string) error {
	outputInfo, _ := os.Stat(output)
	taken := map[string]bool{}
	for _, source := range sources {
		if len(source.Nesting()) > 0 {
			return fmt.Errorf("%s is within an archive; name the archive, or a copy", source)
		}
		if info, err := os.Stat(source.File()); err == nil && os.SameFile(info, outputInfo) {
			return fmt.Errorf("%s: the output would replace an input", output)
		}
		base := strings.Map(portable, filepath.Base(source.File()))
		name := path.Join(packed.Lib, base)
		for n := 2; taken[strings.ToLower(name)]; n++ {
			name = path.Join(packed.Lib, strconv.Itoa(n)+"-"+base)
		}
		files, err := filesBelow(source.File(), name, func(_ string, info fs.FileInfo) bool { return os.SameFile(info, outputInfo) })
		if err != nil {
			return err
		}
		if len(files) > 0 {
			taken[strings.ToLower(name)], p.manifest.ClassPath, p.files = true, append(p.manifest.ClassPath, name), append(p.files, files...)
		}
	}
	return nil
}

// portable replaces what go:embed or a class path does not allow in a name.
func portable(r rune) rune {
	if strings.ContainsRune("\"'*<>?`|/\\:;", r) {
		return '_'
	}
	return r
}

// Modules returns the names of the JDK's modules that are packed, sorted.
func (p *Pack) Modules() []string { return slices.Sorted(maps.Keys(p.kept)) }

// Close releases the JDK.
func (p *Pack) Close() error { return p.jdk.image.Close() }

// WriteAssets replaces what an earlier pack has left in a folder, and leaves the rest.
func (p *Pack) WriteAssets(ctx context.Context, dir string) error {
	tops := []string{packed.JDK, packed.Lib, packed.ManifestFile}
	if _, err := os.Stat(filepath.Join(dir, packed.ManifestFile)); err != nil {
		for _, top := range tops {
			if _, err := os.Lstat(filepath.Join(dir, top)); err == nil {
				return fmt.Errorf("%s was not written by gojvm pack; move it, or name another folder", filepath.Join(dir, top))
			}
		}
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(dir, ".draft")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	for _, f := range p.files {
		if err := cmp.Or(ctx.Err(), writeFile(filepath.Join(draft, f.name), f)); err != nil {
			return err
		}
	}
	for _, top := range slices.Backward(tops) { // the manifest first, which marks the others as ours
		if err := os.RemoveAll(filepath.Join(dir, top)); err != nil {
			return err
		}
		if err := os.Rename(filepath.Join(draft, top), filepath.Join(dir, top)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func writeFile(name string, f file) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	out, err := os.Create(name)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(out, 1<<20)
	return errors.Join(cmp.Or(f.write(buffered), buffered.Flush()), out.Close())
}
