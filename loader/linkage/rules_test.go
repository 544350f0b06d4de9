package linkage_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/loader/linkage"
)

// A ruleCase is a deployment whose first finding is decided by one rule. The classes Dep, of another vendor, Part, of
// the library's project, and javax.web.Request are compiled and not deployed. Then "fresh" becomes "stale" in the class Peer.
type ruleCase struct {
	rule      string
	main, app string // the body of Main.main, and other members of Main
	lib       string // members of Lib
	files     testjdk.Files
}

const (
	excludesDep = "<exclusions><exclusion><artifactId>dep</artifactId></exclusion></exclusions>"
	onBranch    = "public static void run(int n) { if (n > 0) %s; }"
	runtime     = "@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) public @interface "
)

func pomOf(dependency string) testjdk.Files {
	return pomWith("<dependency><groupId>org.other</groupId><artifactId>dep</artifactId>" + dependency + "</dependency>")
}

func needs(group, artifact, more string) string {
	return "<dependency><groupId>" + group + "</groupId><artifactId>" + artifact + "</artifactId><version>2</version>" + more + "</dependency>"
}

func pomWith(dependencies string) testjdk.Files {
	return testjdk.Files{
		"META-INF/maven/g/lib/pom.properties": "groupId=g\nartifactId=lib\nversion=1",
		"META-INF/maven/g/lib/pom.xml":        "<project><dependencies>" + dependencies + "</dependencies></project>",
	}
}

var ruleCases = []ruleCase{
	{rule: "unreached", lib: "void unused() { Dep.run(); }"},
	{rule: "unmet-condition", app: "@Lib.ConditionalOnClass(Dep.class) void bean() { Dep.run(); }", lib: runtime + "ConditionalOnClass { Class<?>[] value(); }"},
	{rule: "unmet-condition", main: "Lib.run();", lib: `public static void run() { try { Class.forName("org.other.depN.Dep"); Dep.run(); } catch (ClassNotFoundException e) {} }`},
	{rule: "plain-path", main: "Lib.run();", lib: `public static void run() { try { Class.forName("java.util.List"); Dep.run(); } catch (ClassNotFoundException e) {} }`},
	{rule: "plain-path", main: "Lib.run();", lib: `public static void run() { try { Class.forName("org.other.depN.Dep"); } catch (ClassNotFoundException e) {} Dep.run(); }`},
	{
		rule: "tested-for", main: "Lib.run();", files: filesOf(caller("javax/web/Other")),
		lib: `static boolean on = has("javax.web.Request"); static native boolean has(String name); public static void run() { if (on) new javax.web.Request(); }`,
	},
	{rule: "caught", main: "try { Dep.run(); } catch (LinkageError e) {}"},
	{rule: "uncalled-method", app: "class Task implements Peer { public void fresh() {} }"},
	{rule: "reflection-only", main: "Object o = Bean.class;", app: "static class Bean { void take(Dep d) {} }"},
	{rule: "other-namespace", app: "@Lib.Import(Lib.class) class Config {}", lib: runtime + "Import { Class<?> value(); } void serve(javax.web.Request r) {}", files: filesOf(caller("jakarta/web/Request"))},
	{rule: "declared-optional", main: "Lib.run(1);", lib: fmt.Sprintf(onBranch, "Dep.run()"), files: pomOf("<optional>true</optional>")},
	{rule: "declared-optional", main: "Lib.run(1);", lib: fmt.Sprintf(onBranch, "Dep.run()"), files: manifest("Import-Package: org.other.depN;resolution:=optional")},
	{rule: "tested-for", main: `if (has("org.other.depN.Dep")) Dep.run();`, app: "static native boolean has(String name);"},
	{rule: "own-code", main: "if (args.length > 0) Dep.run();"},
	{rule: "plain-path", main: "Lib.run();", lib: "public static void run() { Dep.run(); }"},
	{rule: "fall-back", main: "Lib.run();", lib: "public static void run() { try { Class.forName(\"\"); } catch (ClassNotFoundException e) { Peer.fresh(1); } }"},
	{rule: "other-jdk", main: "Lib.run();", lib: "static boolean old; public static void run() { if (old) sun.security.util.Debug.Help(); }"},
	{rule: "barely-used", main: "Object o = Lib.class;", lib: "Lib(int n) { if (n > 0) Dep.run(); }", files: pomOf("<version>2</version>")},
	{rule: "barely-used", main: `Object o = Lib.class; o = "org.other.depN.Dep";`, lib: "Lib() { Dep.run(); }", files: pomOf("<version>2</version>")},
	{rule: "required", main: "Object o = Lib.class;", lib: "Lib() { Dep.run(); }", files: pomOf("<version>2</version>")},
	{rule: "required", main: "Lib.run(1);", lib: fmt.Sprintf(onBranch, "Dep.run()"), files: pomOf("<version>2</version>")},
	{rule: "required", main: "Lib.run(1);", lib: fmt.Sprintf(onBranch, "Dep.run()"), files: pomWith(needs("org.othertools", "kit", ""))},
	{rule: "looks-optional", main: "Lib.run(1);", lib: fmt.Sprintf(onBranch, "Dep.run()"), files: pomWith(needs("org.stranger", "kit", ""))},
	{rule: "required", main: "Lib.run(1);", lib: fmt.Sprintf(onBranch, "Dep.run()"), files: pomWith(needs("org.other", "dep", "") + needs("g", "x", excludesDep))},
	{rule: "required-import", main: "Lib.run(1);", lib: fmt.Sprintf(onBranch, "Dep.run()"), files: manifest("Import-Package: org.other.depN")},
	{
		rule: "conditional-configuration", app: "@Lib.Import(Lib.Config.class) class Config {}",
		lib: runtime + "Import { Class<?> value(); } " + runtime + "ConditionalOnProperty {} @ConditionalOnProperty public static class Config { void bean(Dep d) {} }",
	},
	{rule: "imported", app: "@Lib.Import(Lib.class) class Config {}", lib: runtime + "Import { Class<?> value(); } void bean(Dep d) {}"},
	{rule: "same-project", main: "Lib.run(1);", lib: fmt.Sprintf(onBranch, "Part.run()")},
	{rule: "looks-optional", main: "Lib.run(1);", lib: fmt.Sprintf(onBranch, "Dep.run()")},
	{rule: "mismatch", main: "Lib.run(1);", lib: fmt.Sprintf(onBranch, "Peer.fresh(1)")},
	{
		rule: "other-reader", main: "Lib.run();", lib: "static boolean on; public static void run() { if (on) java.util.ServiceLoader.load(Peer.class); }",
		files: testjdk.Files{"META-INF/services/org.peerN.Peer": "org.libN.Lib"},
	},
	{rule: "broken-provider", main: "java.util.ServiceLoader.load(Peer.class);", files: testjdk.Files{"META-INF/services/org.peerN.Peer": "org.libN.Gone"}},
}

// firstFindings returns the first finding of each of the ruleCases.
func firstFindings(t *testing.T) (all []linkage.Finding) {
	numbered := func(files testjdk.Files, i int) testjdk.Files {
		number := strings.NewReplacer("appN", fmt.Sprint("app", i), "libN", fmt.Sprint("lib", i), "depN", fmt.Sprint("dep", i), "peerN", fmt.Sprint("peer", i))
		out := testjdk.Files{}
		for name, text := range files {
			out[number.Replace(name)] = number.Replace(text)
		}
		return out
	}
	const imports = "import org.libN.*; import org.libN.part.*; import org.other.depN.*; import org.peerN.*; "
	sources := testjdk.Files{"javax/web/Request.java": "package javax.web; public class Request {}"}
	for i, c := range ruleCases {
		maps.Copy(sources, numbered(testjdk.Files{
			"appN/Main.java":          "package appN; " + imports + "public class Main { public static void main(String[] args) { " + c.main + " } " + c.app + " }",
			"org/libN/Lib.java":       "package org.libN; " + imports + "public class Lib { " + c.lib + " }",
			"org/libN/part/Part.java": "package org.libN.part; public class Part { " + hasRun + " }",
			"org/other/depN/Dep.java": "package org.other.depN; public class Dep { " + hasRun + " }",
			"org/peerN/Peer.java":     "package org.peerN; public interface Peer { void fresh(); static void fresh(int n) {} }",
		}, i))
	}
	classes := compile(t, sources, "--add-exports", "java.base/sun.security.util=ALL-UNNAMED")
	for i, c := range ruleCases {
		peer := fmt.Sprintf("org/peer%d/Peer.class", i)
		report := checkJars(t, under(classes, fmt.Sprintf("app%d/", i)), with(under(classes, fmt.Sprintf("org/lib%d/Lib", i)), numbered(c.files, i)),
			testjdk.Files{peer: strings.ReplaceAll(classes[peer], "fresh", "stale")})
		require.NotEmpty(t, report.Findings, c.rule)
		assert.Equal(t, c.rule, report.Findings[0].Rule, text(t, report))
		all = append(all, report.Findings[0])
	}
	return all
}

func TestEveryRuleDecidesSomeCase(t *testing.T) {
	decided := firstFindings(t)
	expect := func(rule string, report *linkage.Report) {
		require.NotEmpty(t, report.Findings, rule)
		assert.Equal(t, rule, report.Findings[0].Rule, text(t, report))
		decided = append(decided, report.Findings[0])
	}

	task := cf.NewBuilder(cf.Java8, cf.AccPublic, "app/Task", "java/lang/Object", "java/lang/Runnable")
	task.SetSourceFile("core.clj")
	expect("partial-type", checkJars(t, filesOf(task)))

	branching := func(class, method string) *cf.Builder {
		b := cf.NewBuilder(cf.Java8, cf.AccPublic, "lib/Lib", "java/lang/Object")
		code := b.AddMethod(cf.AccPublic|cf.AccStatic, "run", "()V").NewCode(1, 0)
		end := code.NewLabel()
		code.Int(1).Branch(cf.OpIfeq, end).Invoke(cf.OpInvokestatic, class, method, "()V").Bind(end).Frame(nil, nil).Op(cf.OpReturn)
		return b
	}
	main := filesOf(caller("app/Main", "lib/Lib.run"))
	expect("later-jdk", checkJars(t, main, filesOf(branching("java/lang/System", "nanoTime"))))
	wide := filesOf(branching("lib/a/A", "run"), caller("lib/a/A", "lib/b/B.run", "far/Far.run"), caller("lib/b/B", "lib/c/C.run", "far/Far.run"), caller("lib/c/C", "far/Far.run"))
	expect("used-throughout", checkJars(t, main, wide))
	expect("looks-optional", checkJars(t, main, with(wide, pomOf("<optional>true</optional>")))) // which requires nothing

	first, second := filesOf(caller("p/A")), filesOf(caller("p/B"))
	expect("one-side", checkJars(t, filesOf(caller("app/Main", "p/B.run")), with(first, manifest("Sealed: true")), second))
	expect("hidden-copy", checkJars(t, first, filesOf(caller("p/A", "p/A.run"))))
	for rule, algorithm := range map[string]string{"signature": "SHA-256", "weak-signature": "SHA1"} {
		expect(rule, checkJars(t, with(first, manifest(), testjdk.Files{
			"META-INF/OLD.SF": algorithm + "-Digest-Manifest-Main-Attributes: AAAA\r\n\r\n", "META-INF/OLD.RSA": "\x30\x80",
		})))
	}
	expect("unresolved", checkBundles(t, testjdk.Dir(t, testjdk.Files{
		"a.jar": testjdk.Zip(t, manifest("Bundle-ManifestVersion: 2", "Bundle-SymbolicName: app", "Import-Package: absent")),
	})))

	docs := string(must(os.ReadFile("../../docs/check.md")))
	for _, rule := range linkage.Rules() {
		assert.True(t, slices.ContainsFunc(decided, func(f linkage.Finding) bool { return f.Rule == rule.Name && f.Severity == rule.Severity }), "no case for "+rule.Name)
		assert.True(t, strings.Contains(docs, fmt.Sprintf("| `%s` | %s |", rule.Name, rule.Severity)), "the docs lack "+rule.Name)
	}
}
