package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gojvm/gojvm/cmd/gojvm/internal/javaargs"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/layout"
)

// javaFlags are the options of java that change how classes link.
type javaFlags struct {
	modules    layout.Modules
	opens      []string
	properties []string
	main       string
	javaHome   string
	release    int
	preview    bool
}

func (f *javaFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.javaHome, "java-home", "", "`DIR` of the JDK, 8 or later (default JAVA_HOME, else java on PATH)")
	flags.IntVar(&f.release, "release", 0, "link against the API of the older Java `N`, from the JDK's ct.sym")
	flags.StringVarP(&f.modules.ModulePath, "module-path", "p", "", "`PATH` of modules and of folders of modules")
	flags.StringVarP(&f.modules.MainModule, "module", "m", "", "the main `MODULE[/CLASS]`")
	flags.StringSliceVar(&f.modules.AddModules, "add-modules", nil, "root `MODULES` beyond the default ones")
	flags.StringArrayVar(&f.modules.AddExports, "add-exports", nil, "`MODULE/PACKAGE=TARGET`, as for java")
	flags.StringArrayVar(&f.opens, "add-opens", nil, "`MODULE/PACKAGE=TARGET`, as for java")
	flags.StringArrayVar(&f.modules.AddReads, "add-reads", nil, "`MODULE=TARGET`, as for java")
	flags.BoolVar(&f.preview, "enable-preview", false, "accept classes that use the JDK's preview features")
	flags.StringArrayVarP(&f.properties, "property", "D", nil, "system property `NAME=VALUE`, such as java.ext.dirs or loader.path")
	flags.StringVar(&f.main, "main", "", "the main `CLASS`, whose jar is the application")
}

func (f *javaFlags) moduleOptions() layout.Modules {
	modules := f.modules
	modules.AddExports = slices.Concat(modules.AddExports, f.opens)
	return modules
}

func (f *javaFlags) systemProperties() map[string]string {
	properties := map[string]string{}
	for _, property := range f.properties {
		name, value, _ := strings.Cut(property, "=")
		properties[name] = value
	}
	return properties
}

// inCobraSpelling rewrites the arguments that follow a command's name, if it takes java's options: it expands
// each @argfile, gives -cp and the like two dashes, and drops the options that have no bearing on linking.
func inCobraSpelling(cmd *cobra.Command, args []string) (out []string, err error) {
	takesJava, takesNames := cmd.Flags().Lookup("add-exports") != nil, cmd.Name() != "check" && cmd.Name() != "tree"
	for i, arg := range args {
		words := []string{arg}
		switch name, isFile := strings.CutPrefix(arg, "@"); {
		case arg == "--":
			return append(out, args[i:]...), nil
		case !isFile || !takesJava || name == "":
		case name[0] == '@':
			words[0] = name
		default:
			if words, err = javaargs.ReadArgFile(name); err != nil {
				return nil, err
			}
			if !takesNames || i < len(args)-1 {
				words = withoutProgramArguments(cmd, words)
			}
		}
		for _, word := range words {
			if len(out) > 0 && takesValue(cmd, out[len(out)-1]) {
				out = append(out, word)
				continue
			}
			switch name, _, _ := strings.Cut(word, "="); {
			case !takesJava:
				out = append(out, longFlag(word))
			case slices.Contains([]string{"--patch-module", "--upgrade-module-path", "--limit-modules"}, name):
				return nil, fmt.Errorf("%s changes which classes java finds, and gojvm %s does not follow it", name, cmd.Name())
			case strings.HasPrefix(word, "-Xbootclasspath/a:") && cmd.Flags().Lookup("boot-append") != nil:
				out = append(out, "--boot-append="+strings.TrimPrefix(word, "-Xbootclasspath/a:"))
			case !onlyAffectsRunning(word):
				out = append(out, longFlag(word))
			}
		}
	}
	return out, nil
}

// longFlag gives two dashes to the options that cobra would take for runs of one-letter flags.
func longFlag(word string) string {
	switch word {
	case "-cp", "-classpath":
		return "--class-path"
	case "-jar":
		return "--jar"
	}
	return word
}

func takesValue(cmd *cobra.Command, word string) bool {
	flag := cmd.Flags().Lookup(strings.TrimPrefix(longFlag(word), "--"))
	if len(word) == 2 && word[0] == '-' {
		flag = cmd.Flags().ShorthandLookup(word[1:])
	}
	return strings.HasPrefix(word, "-") && flag != nil && flag.NoOptDefVal == ""
}

func onlyAffectsRunning(word string) bool {
	name := word[:strings.IndexAny(word+":", ":=")]
	return strings.HasPrefix(word, "-X") && !strings.HasPrefix(word, "-Xbootclasspath") || slices.Contains([]string{
		"-ea", "-da", "-esa", "-dsa", "-enableassertions", "-disableassertions", "-server", "-client", "-verbose", "-noverify", "-showversion", "-splash",
		"-javaagent", "-agentlib", "-agentpath", "--enable-native-access", "--illegal-native-access", "--sun-misc-unsafe-memory-access", "--finalization",
	}, name)
}

// withoutProgramArguments ends a java command line at what it runs: a jar, a module, or the main class after a path.
func withoutProgramArguments(cmd *cobra.Command, words []string) []string {
	hasPath, hasProgram := false, false
	for i := 0; i < len(words); i++ {
		name, _, _ := strings.Cut(longFlag(words[i]), "=")
		switch isOption := strings.HasPrefix(name, "-"); {
		case hasProgram:
			return words[:i]
		case !isOption && hasPath:
			return append(words[:i:i], "--main", words[i])
		}
		hasPath = hasPath || name == "--class-path" || name == "--module-path" || name == "-p"
		if hasProgram = name == "--jar" || name == "--module" || name == "-m"; takesValue(cmd, words[i]) {
			i++
		}
	}
	return words
}
