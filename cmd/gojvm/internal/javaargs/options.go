package javaargs

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/gojvm/gojvm/interp"
)

// option parses one option, and its value if it takes one.
func (p *parser) option(arg string) error {
	name, value, hasValue := arg, "", false
	if strings.HasPrefix(arg, "--") {
		name, value, hasValue = strings.Cut(arg, "=")
	}
	apply, reported := p.optionWithValue(name)
	if apply == nil {
		return p.flag(arg)
	}
	if !hasValue {
		var err error
		if value, hasValue, err = p.next(); !hasValue {
			return cmp.Or(err, missingValue(name))
		}
	}
	if reported != "" {
		p.Config.InputArguments = append(p.Config.InputArguments, reported+"="+value)
	}
	if name == "--patch-module" && strings.HasPrefix(value, "java.base=") {
		if p.patchesBase {
			return refusal("Error occurred during initialization of VM\nCannot specify java.base more than once to --patch-module")
		}
		p.patchesBase = true
	}
	apply(value)
	return nil
}

func missingValue(option string) error {
	what := "a value"
	switch option {
	case "-jar":
		what = "jar file specification"
	case "-cp", "-classpath", "--class-path":
		what = "class path specification"
	case "-p", "--module-path":
		what = "module path specification"
	}
	return fmt.Errorf("%s requires %s", option, what)
}

// optionWithValue returns what an option does with its value, and the name under which the VM reports it, if it does.
func (p *parser) optionWithValue(name string) (apply func(string), reported string) {
	modules := &p.Config.Modules
	switch name {
	case "-cp", "-classpath", "--class-path":
		return func(path string) { p.Config.ClassPath, p.hasClassPath = path, true }, ""
	case "-m", "--module":
		return func(main string) {
			p.Program.Module, p.done = main, true
			modules.Main, _, _ = strings.Cut(main, "/")
		}, ""
	case "-d", "--describe-module":
		return func(module string) { p.Action, p.DescribeModule = Show, module }, ""
	case "--java-home":
		return set(&p.Config.JavaHome), ""
	case "--cpuprofile":
		return set(&p.CPUProfile), ""
	case "--ext-dirs":
		return func(dirs string) { appendPath(&p.Config.ExtDirs, dirs) }, ""
	case "--source":
		return set(&p.source), ""
	case "-p", "--module-path":
		return set(&modules.Path), "--module-path"
	case "--upgrade-module-path":
		return set(&modules.UpgradePath), name
	case "--add-modules":
		return add(&modules.Add), name
	case "--limit-modules":
		return func(list string) { modules.Limit = []string{list} }, name
	case "--add-opens":
		return add(&modules.AddOpens), name
	case "--add-exports":
		return add(&modules.AddExports), name
	case "--add-reads":
		return add(&modules.AddReads), name
	case "--patch-module":
		return func(patch string) {
			p.Config.Properties["jdk.module.patch."+strconv.Itoa(p.patches)] = patch
			p.patches++
		}, name
	case "--enable-native-access":
		return add(&modules.EnableNativeAccess), name
	case "--illegal-native-access":
		return func(mode string) { p.Config.Properties["jdk.module.illegal.native.access"] = mode }, name
	case "--sun-misc-unsafe-memory-access":
		return func(mode string) { p.Config.Properties["sun.misc.unsafe.memory.access"] = mode }, name
	}
	return p.layoutOption(name), ""
}

func (p *parser) layoutOption(name string) (apply func(string)) {
	l := &p.Layout
	if name == "--route" {
		return add(&l.Routes)
	}
	if field := map[string]*string{
		"--webapp": &l.Webapp, "--common": &l.Common,
		"--bundles": &l.Bundles, "--from": &l.From, "--boot-delegation": &l.BootDelegation,
		"--sandbox": &l.Sandbox, "--sandbox-module": &l.SandboxModule,
	}[name]; field != nil {
		return set(field)
	}
	return nil
}

func set(s *string) func(string) { return func(value string) { *s = value } }

func add(list *[]string) func(string) { return func(value string) { *list = append(*list, value) } }

func appendPath(list *string, more string) {
	*list = strings.TrimPrefix(*list+string(os.PathListSeparator)+more, string(os.PathListSeparator))
}

// flag parses an option that is one argument.
func (p *parser) flag(arg string) error {
	switch arg {
	case "-h", "-help", "-?", "--help":
		p.Action, p.ToStdout, p.done = Help, strings.HasPrefix(arg, "--"), true
	case "-X", "--help-extra":
		p.Action, p.ToStdout, p.done = ExtraHelp, strings.HasPrefix(arg, "--"), true
	case "-version", "--version", "-Xinternalversion":
		p.Action, p.ToStdout, p.done = Version, arg != "-version", true
	case "-fullversion", "--full-version":
		p.Action, p.ToStdout, p.done = FullVersion, arg == "--full-version", true
	case "-showversion", "--show-version":
		p.ShowVersion, p.ToStdout = true, arg == "--show-version"
	case "-jar":
		p.jarMode = true
	case "--list-modules":
		p.Action, p.ListModules = Show, true
	case "--validate-modules": // the library does it as it boots
		p.Action, p.Config.Properties["jdk.module.validation"] = Show, "true"
	case "--show-module-resolution":
		p.Config.Properties["jdk.module.showModuleResolution"] = "true"
	case "--dry-run":
		p.Action = DryRun
	case "--disable-@files":
		p.noArgFiles = true
	case "--delegate":
		p.Layout.Delegate = true
	case "--reload":
		p.Layout.Reload = true
	case "-server", "-client":
	default:
		if strings.HasPrefix(arg, "-XshowSettings") {
			p.Settings = arg
			return nil
		}
		p.Config.InputArguments = append(p.Config.InputArguments, arg)
		return p.vmOption(arg)
	}
	return nil
}

func (p *parser) vmOption(arg string) (err error) {
	config := &p.Config
	name, detail, _ := strings.Cut(arg, ":")
	switch {
	case strings.HasPrefix(arg, "-D"):
		key, value, _ := strings.Cut(arg[2:], "=")
		p.property(key, value)
	case name == "-ea" || name == "-enableassertions" || name == "-da" || name == "-disableassertions":
		config.Assertions = append(config.Assertions, interp.Assertion{Scope: detail, Enabled: name[1] == 'e'})
	case arg == "-esa" || arg == "-enablesystemassertions" || arg == "-dsa" || arg == "-disablesystemassertions":
		config.SystemAssertions = arg[1] == 'e'
	case arg == "-verbose" || arg == "-verbose:class":
		p.VerboseClass = true
	case arg == "-Xint":
		config.Compiler.Mode = interp.Interpreted
	case arg == "-Xcomp":
		config.Compiler.Mode = interp.Compiled
	case arg == "-Xmixed":
		config.Compiler.Mode = interp.Mixed
	case arg == "-XX:+PrintCompilation" || arg == "-XX:-PrintCompilation":
		p.PrintCompilation = strings.Contains(arg, "+")
	case arg == "--enable-preview":
		config.Preview = true
	case name == "-Xbootclasspath/a":
		appendPath(&config.BootClassPath, detail)
	case sizeOf(arg, "-Xmx", "-mx", "-XX:MaxHeapSize=") != "":
		return p.maxHeap(arg, sizeOf(arg, "-Xmx", "-mx", "-XX:MaxHeapSize="))
	case sizeOf(arg, "-Xss", "-ss") != "":
		config.StackSize, err = parseSize(arg, sizeOf(arg, "-Xss", "-ss"), "thread stack size")
	case sizeOf(arg, "-XX:MaxDirectMemorySize=") != "":
		size, err := parseSize(arg, sizeOf(arg, "-XX:MaxDirectMemorySize="), "maximum direct memory size")
		config.Properties["sun.nio.MaxDirectMemorySize"] = strconv.FormatInt(size, 10)
		return err
	case strings.HasPrefix(arg, "-XX:VMOptionsFile="):
		return p.optionsFile(strings.TrimPrefix(arg, "-XX:VMOptionsFile="))
	case strings.HasPrefix(arg, "-javaagent:"):
		config.Agents = append(config.Agents, detail)
	case strings.HasPrefix(arg, "-agentlib:instrument="): // what -javaagent stands for
		config.Agents = append(config.Agents, strings.TrimPrefix(detail, "instrument="))
	case name == "-agentlib" || name == "-agentpath" || strings.HasPrefix(arg, "-Xrun"):
		return fmt.Errorf("%s: gojvm cannot load native agents; remove the option", arg)
	case !isTuningOption(arg):
		p.unknown = append(p.unknown, arg)
	}
	return err
}

func (p *parser) property(key, value string) {
	switch key {
	case "java.ext.dirs": // the JDK refuses to start if it sees this one
		appendPath(&p.Config.ExtDirs, value)
	case "java.class.path":
		p.Config.ClassPath, p.hasClassPath = value, true
	default:
		p.Config.Properties[key] = value
	}
}

// isTuningOption recognizes what start scripts tell HotSpot's compiler and
// collector. Verification cannot be turned off: the interpreter depends on it.
func isTuningOption(arg string) bool {
	return slices.ContainsFunc([]string{
		"-XX:", "-Xms", "-Xmn", "-Xbatch", "-Xshare:", "-Xlog", "-Xrs", "-Xnoclassgc", "-Xcheck:", "-Xdebug",
		"-Xdiag", "-Xnoagent", "-Xfuture", "-Xverify", "-noverify", "-verify", "-verbose:", "--illegal-access=", "--finalization=",
		"-splash:", "-ms", "-Xmaxf", "-Xminf", "-Xoss",
	}, func(prefix string) bool { return strings.HasPrefix(arg, prefix) })
}

// sizeOf returns what follows any of the prefixes, or "".
func sizeOf(arg string, prefixes ...string) string {
	for _, prefix := range prefixes {
		if size, ok := strings.CutPrefix(arg, prefix); ok {
			return size
		}
	}
	return ""
}

func (p *parser) maxHeap(arg, size string) (err error) {
	const smallestHeap = 2 << 20 // HotSpot's
	if p.Config.MaxHeap, err = parseSize(arg, size, "maximum heap size"); err == nil && p.Config.MaxHeap < smallestHeap {
		return refusal("Error occurred during initialization of VM\nToo small maximum heap\nHint: a size is in bytes unless it has a unit, as in -Xmx512m")
	}
	return err
}

func parseSize(arg, size, what string) (int64, error) {
	digits, shift := size, 0
	if unit := strings.IndexByte("kmgtKMGT", size[len(size)-1]); unit >= 0 {
		digits, shift = size[:len(size)-1], 10*(unit%4+1)
	}
	n, err := strconv.ParseUint(digits, 10, 63)
	if err != nil || n > math.MaxInt64>>shift {
		return 0, vmRefusal("Invalid "+what+": "+arg, "write it like "+strings.TrimSuffix(arg, size)+"512m")
	}
	return int64(n) << shift, nil
}

// optionsFile serves -XX:VMOptionsFile, which may hold properties and limits as well as tuning.
func (p *parser) optionsFile(name string) error {
	if p.inOptionsFile {
		return errors.New("a VM options file may not name another")
	}
	p.inOptionsFile = true
	defer func() { p.inOptionsFile = false }()
	args, err := ReadArgFile(name)
	if err != nil {
		return err
	}
	return p.parseOptions(args, "options file "+name)
}
