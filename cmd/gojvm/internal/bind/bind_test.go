package bind_test

import (
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/bind"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

var update = flag.Bool("update", false, "write the bindings of the shop")

const shop = "../../../../internal/test/boundshop/"

func generate(t *testing.T, classPath string, earlier []byte, classes ...string) []byte {
	t.Helper()
	source, _, err := bind.Job{JDK: testjdk.Default(t).JDK, ClassPath: classPath, Package: "boundshop", Classes: classes, Earlier: earlier}.Generate()
	require.NoError(t, err)
	return source
}

func TestShopIsFresh(t *testing.T) {
	classes := testjdk.Default(t).CompileDir(t, shop+"testdata", "-g")
	source := generate(t, classes, nil, "shop.Shop")
	if *update {
		require.NoError(t, os.WriteFile(shop+"shop.go", source, 0o600))
	}
	recorded, err := os.ReadFile(shop + "shop.go")
	require.NoError(t, err)
	assert.Equal(t, string(recorded), string(source), "run go generate in "+shop)
	assert.Equal(t, source, generate(t, classes, source, "shop.*"))
}

// declared has the functions' signatures by their names.
func declared(t *testing.T, source []byte) map[string]string {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, 0)
	require.NoError(t, err)
	signatures := map[string]string{}
	for _, d := range file.Decls {
		if f, ok := d.(*ast.FuncDecl); ok && f.Name.IsExported() && f.Name.Name != "JavaClass" {
			signatures[f.Name.Name] = strings.NewReplacer("ctx context.Context", "ctx", "vm interp.Scope", "vm").Replace(types.ExprString(f.Type))
		}
	}
	return signatures
}

func TestNamesSurviveAnUpgrade(t *testing.T) {
	const old = `public void sole(String text) {} public void put(int n) {} public void put(long n) {}
		public void run() {} public void run(int a, int b, int c) {} public static void at(java.sql.Date day) {}`
	compile := func(members string) string {
		return testjdk.Compile(t, map[string]string{"A.java": "public class A {" + members + "}"}, "-parameters")
	}
	before := generate(t, compile(old), nil, "A")
	assert.Equal(t, map[string]string{
		"NewA": "func(ctx, vm) (A, error)", "AAt": "func(ctx, vm, day AnyDate) error",
		"Sole": "func(ctx, text string) error", "PutInt": "func(ctx, n int32) error", "PutLong": "func(ctx, n int64) error",
		"Run": "func(ctx) error", "Run3Ints": "func(ctx, a int32, b int32, c int32) error",
	}, declared(t, before))

	upgrade := compile(`public void sole() {} public void sole(int n) {} public void put(boolean b) {} public void putInt() {}
		public static class Date {} public static void at(org.w3c.dom.Text a) {}` + old)
	after := generate(t, upgrade, before, "A")
	assert.Subset(t, declared(t, after), declared(t, before))
	assert.Subset(t, declared(t, after), map[string]string{"SoleNoArgs": "func(ctx) error", "SoleInt": "func(ctx, n int32) error", "PutInt_": "func(ctx) error"})
	assert.Equal(t, after, generate(t, upgrade, after, "A"))
}

func TestOddClassFiles(t *testing.T) {
	b := classfile.NewBuilder(classfile.Java8, classfile.AccPublic|classfile.AccAbstract, "odd/_a-b", "odd/Missing", "odd/_a-b")
	b.SetSignature("<T:TT;>Lodd/Missing;Lodd/_a-b<[TT;>;")
	b.AddMethod(classfile.AccPublic|classfile.AccAbstract, "a\n}\"func", "(I)V").SetSignature("<U:TU;>(TU;)V")
	b.AddMethod(classfile.AccPublic|classfile.AccStatic|classfile.AccNative, "arrayBound", "(I)V").SetSignature("<U:[TU;>(TU;)V")
	b.AddMethod(classfile.AccPublic|classfile.AccAbstract, "日本", "()V").SetSignature("(")
	data, err := b.Bytes()
	require.NoError(t, err)
	job := bind.Job{JDK: testjdk.Default(t).JDK, Package: "p", Classes: []string{"odd.**"}}
	job.ClassPath = testjdk.Dir(t, testjdk.Files{"odd/_a-b.class": string(data), "cut/Short.class": string(data[:40])})
	source, notes, err := job.Generate()
	require.NoError(t, err)
	assert.Len(t, declared(t, source), 3)
	assert.Contains(t, declared(t, source), "X日本")
	assert.Equal(t, []string{"odd._a-b lacks what it inherits from odd.Missing, which is not in the class path"}, notes)

	for class, want := range map[string]string{"cut.Short": "Short.class", "no.Such": "there is no class no.Such", "no.*": "no public class matches", "java.bass/*": "no public class"} {
		job.Classes = []string{class}
		_, _, err = job.Generate()
		assert.ErrorContains(t, err, want)
	}
}
