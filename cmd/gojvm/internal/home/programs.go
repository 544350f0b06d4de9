package home

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classpath"
)

// tools has the main class of each of the JDK's programs that needs nothing of HotSpot's.
func tools() map[string]string {
	return map[string]string{
		"jar":         "jdk.jartool/sun.tools.jar.Main",
		"jarsigner":   "jdk.jartool/sun.security.tools.jarsigner.Main",
		"javac":       "jdk.compiler/com.sun.tools.javac.Main",
		"javadoc":     "jdk.javadoc/jdk.javadoc.internal.tool.Main",
		"javap":       "jdk.jdeps/com.sun.tools.javap.Main",
		"jdeprscan":   "jdk.jdeps/com.sun.tools.jdeprscan.Main",
		"jdeps":       "jdk.jdeps/com.sun.tools.jdeps.Main",
		"jlink":       "jdk.jlink/jdk.tools.jlink.internal.Main",
		"jmod":        "jdk.jlink/jdk.tools.jmod.Main",
		"keytool":     "java.base/sun.security.tools.keytool.Main",
		"rmiregistry": "java.rmi/sun.rmi.registry.RegistryImpl",
		"serialver":   "jdk.compiler/sun.tools.serialver.SerialVer",
	}
}

func isProgram(name string) bool { return name == "java" || tools()[name] != "" }

// A Program is one of those in a home's bin.
type Program struct{ Home, Name string }

// Running returns the program that this process is, if it is one.
func Running() (p Program, ok bool) {
	executable, err := os.Executable()
	p = Program{Home: filepath.Dir(filepath.Dir(executable)), Name: filepath.Base(executable)}
	if err != nil || !isProgram(p.Name) {
		return Program{}, false
	}
	if _, err := os.Lstat(filepath.Join(p.Home, marker)); err != nil {
		return Program{}, false
	}
	return p, true
}

// JavaArgs returns the arguments of java that run the program.
func (p Program) JavaArgs(args []string) []string {
	main := tools()[p.Name]
	if main == "" {
		return args
	}
	options := []string{"-Dapplication.home=" + p.Home}
	if path, isSet := os.LookupEnv("CLASSPATH"); isSet {
		options = append(options, "-Denv.class.path="+expandWildcards(path))
	}
	if slices.Contains([]string{"javac", "javadoc", "jlink"}, p.Name) { // for processors, doclets and plugins
		options = append(options, "--add-modules", "ALL-DEFAULT")
	}
	var rest []string
	for _, arg := range args {
		if option, forVM := strings.CutPrefix(arg, "-J"); forVM {
			options = append(options, option)
			continue
		}
		if path, ok := strings.CutPrefix(arg, "--class-path="); ok {
			arg = "--class-path=" + expandWildcards(path)
		} else if len(rest) > 0 && p.Name != "jar" && slices.Contains([]string{"-cp", "-classpath", "--class-path"}, rest[len(rest)-1]) {
			arg = expandWildcards(arg)
		}
		rest = append(rest, arg)
	}
	return slices.Concat(options, []string{"-m", main}, rest)
}

// LookupEnv is os.LookupEnv, less the variables that only java itself reads.
func (p Program) LookupEnv(name string) (string, bool) {
	if tools()[p.Name] != "" && (name == "JDK_JAVA_OPTIONS" || name == "CLASSPATH") {
		return "", false
	}
	return os.LookupEnv(name)
}

// expandWildcards is the launcher's job: the tools know none.
func expandWildcards(path string) string {
	if !strings.Contains(path, "*") {
		return path
	}
	return strings.Join(classpath.ExpandList(path), string(os.PathListSeparator))
}
