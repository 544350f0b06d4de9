package javaargs

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/interp"
)

type environment map[string]string

func (e environment) parse(line string) (*Command, error) {
	return Parse(strings.Fields(line), func(name string) (string, bool) {
		value, isSet := e[name]
		return value, isSet
	})
}

func (e environment) mustParse(t *testing.T, line string) *Command {
	command, err := e.parse(line)
	require.NoError(t, err, line)
	return command
}

func TestWhatToRun(t *testing.T) {
	t.Chdir(testjdk.Dir(t, testjdk.Files{"A.java": "", "args": "-cp x\r\n a.Main 'b c' @args", "cp": "-cp"}))
	for line, want := range map[string]struct {
		program   interp.Program
		classPath string
	}{
		"a.Main -cp x @args":          {interp.Program{Class: "a.Main", Args: []string{"-cp", "x", "@args"}}, "env"},
		"--class-path=x a.Main":       {interp.Program{Class: "a.Main"}, "x"},
		"-Djava.class.path=x a.Main":  {interp.Program{Class: "a.Main"}, "x"},
		"-cp x -jar a.jar -jar":       {interp.Program{Jar: "a.jar", Args: []string{"-jar"}}, "a.jar"},
		"-jar -Xmx1g -Dx=1 a.jar":     {interp.Program{Jar: "a.jar"}, "a.jar"},
		"-m m/a.Main -x":              {interp.Program{Module: "m/a.Main", Args: []string{"-x"}}, "env"},
		"A.java":                      {interp.Program{Source: "A.java"}, "env"},
		"Absent.java":                 {interp.Program{Class: "Absent.java"}, "env"},
		"--source 17 script":          {interp.Program{Source: "script"}, "env"},
		"@args @cp":                   {interp.Program{Class: "a.Main", Args: []string{"b c", "@args", "@cp"}}, "x"},
		"@cp y @@Main":                {interp.Program{Class: "@Main"}, "y"},
		"--webapp a.war a.Main":       {interp.Program{Class: "a.Main"}, ""},
		"--sandbox=s -cp x a.Main -D": {interp.Program{Class: "a.Main", Args: []string{"-D"}}, "x"},
	} {
		command := environment{"CLASSPATH": "env"}.mustParse(t, line)
		assert.Equal(t, want.program, command.Program, line)
		assert.Equal(t, want.classPath, command.Config.ClassPath, line)
	}
	assert.Equal(t, ".", environment{}.mustParse(t, "a.Main").Config.ClassPath)
	assert.Empty(t, environment{}.mustParse(t, "-m m").Config.ClassPath)
}

func TestOptions(t *testing.T) {
	config := environment{}.mustParse(t, "-server -Xms1g -XX:+UseG1GC -Xmx3M -Xss512k -XX:MaxDirectMemorySize=1k -ea -da:a... -Da -Db=c=d --ext-dirs e -Djava.ext.dirs=f "+
		"--add-opens=a/b=c --add-opens d/e=f --patch-module m=x -XX:+IgnoreUnrecognizedVMOptions -Xodd a.Main").Config
	assert.Equal(t, [2]int64{3 << 20, 512 << 10}, [2]int64{config.MaxHeap, config.StackSize})
	assert.Equal(t, []interp.Assertion{{Enabled: true}, {Scope: "a..."}}, config.Assertions)
	assert.Equal(t, []string{"a/b=c", "d/e=f"}, config.Modules.AddOpens)
	assert.Equal(t, []string{"e", "f"}, strings.FieldsFunc(config.ExtDirs, func(r rune) bool { return r == ':' || r == ';' }))
	assert.Equal(t, map[string]string{
		"a": "", "b": "c=d", "jdk.module.patch.0": "m=x", "sun.java.command": "a.Main", "sun.java.launcher": "SUN_STANDARD",
		"sun.nio.MaxDirectMemorySize": "1024",
	}, config.Properties)
}

func TestSourcesOfOptionsInOrder(t *testing.T) {
	t.Chdir(testjdk.Dir(t, testjdk.Files{"vm": "-De=file"}))
	command := environment{
		"JAVA_TOOL_OPTIONS": "-Da=tool -Db=tool", "JDK_JAVA_OPTIONS": `-Db="the launcher" -Dc=launcher`, "_JAVA_OPTIONS": "-Dd=last",
	}.mustParse(t, "-Dc=line -Dd=line -XX:VMOptionsFile=vm a.Main x")
	assert.Subset(t, command.Config.Properties, map[string]string{"a": "tool", "b": "the launcher", "c": "line", "d": "last", "e": "file"})
	assert.Equal(t, interp.Program{Class: "a.Main", Args: []string{"x"}}, command.Program)
	assert.Equal(t, []string{
		`NOTE: Picked up JDK_JAVA_OPTIONS: -Db="the launcher" -Dc=launcher`, "Picked up JAVA_TOOL_OPTIONS: -Da=tool -Db=tool", "Picked up _JAVA_OPTIONS: -Dd=last",
	}, command.Notes)
}

func TestRefusals(t *testing.T) {
	t.Chdir(testjdk.Dir(t, testjdk.Files{"bom": "\ufeffa.Main", "wide": "\xff\xfea\x00", "loop": "-XX:VMOptionsFile=loop"}))
	assert.Equal(t, "a.Main", environment{}.mustParse(t, "@bom").Program.Class)
	for line, want := range map[string]string{
		"":                         ErrNoProgram.Error(),
		"-jar -Dx":                 "Error: -jar requires jar file specification",
		"--webapp":                 "Error: --webapp requires a value",
		"-Xmx9999999999t a":        "Invalid maximum heap size: -Xmx9999999999t\n",
		"-Xmx512 a":                "Too small maximum heap",
		"-Xss-1 a":                 "Invalid thread stack size: -Xss-1\n",
		"@wide":                    "save it as UTF-8",
		"-XX:VMOptionsFile=loop a": "may not name another",
		"-agentlib:jdwp a":         "cannot load native agents",
		"--patch-module java.base=x --patch-module=java.base=y a": "java.base more than once",
		"--webapp w -m m":                "not a module",
		"--webapp w --bundles b a":       "two layouts",
		"--sandbox s --route x --reload": ErrNoProgram.Error(),
	} {
		_, err := environment{}.parse(line)
		require.ErrorContains(t, err, want, line)
	}
	for value, want := range map[string]string{"a.Main": "Cannot specify main class", "-version": "Option -version is not allowed", "'x": "Unmatched quote"} {
		_, err := environment{"JDK_JAVA_OPTIONS": value}.parse("a.Main")
		require.ErrorContains(t, err, "NOTE: Picked up JDK_JAVA_OPTIONS: "+value+"\nError: "+want)
	}
}

func TestSplitArgFile(t *testing.T) {
	for text, want := range map[string][]string{
		"a\r\n\r\n\tb\fc\rd":       {"a", "b", "c", "d"},
		`"a b"c 'd"e' "" f\g`:      {"a bc", `d"e`, "", `f\g`},
		`"a\tb\\c\"d"`:             {"a\tb\\c\"d"},
		"\"a\\\r\n    b\" c":       {"ab", "c"},
		"a # b\n\"#c\" \"open\nd ": {"a", "#c", "open", "d"},
	} {
		assert.Equal(t, want, splitArgFile(text), text)
	}
}

func FuzzSplitArgFile(f *testing.F) {
	f.Add("-cp \"a b\\\n c\" # d\r\n'e'")
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	f.Fuzz(func(t *testing.T, text string) {
		args := splitArgFile(text)
		var again strings.Builder
		for _, arg := range args {
			again.WriteString(`"` + quote.Replace(arg) + "\"\n")
		}
		assert.Equal(t, args, splitArgFile(again.String()))
	})
}

func FuzzParse(f *testing.F) {
	f.Add("-Xmx8m -cp x --add-opens=a/b=c --webapp w --reload a.Main b", `-Dx="y z" -ea`)
	f.Add("-jar -Xss1K a.jar", "--source 17")
	f.Fuzz(func(t *testing.T, line, variable string) {
		if both := line + strings.NewReplacer(`"`, "", "'", "").Replace(variable); strings.Contains(both, "@") || strings.Contains(both, "VMOptionsFile") {
			t.Skip("it would read a file of the host")
		}
		command, err := environment{"JDK_JAVA_OPTIONS": variable}.parse(line)
		if err == nil {
			p := command.Program
			named := 0
			for _, name := range []string{p.Class, p.Jar, p.Module, p.Source} {
				named += min(len(name), 1)
			}
			assert.LessOrEqual(t, named, 1)
			assert.GreaterOrEqual(t, command.Config.MaxHeap|command.Config.StackSize, int64(0))
		}
	})
}
