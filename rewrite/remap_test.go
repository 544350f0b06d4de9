package rewrite_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/rewrite"
	"github.com/gojvm/gojvm/verifier"
)

func remapFiles(t *testing.T, r *rewrite.Remapper, files testjdk.Files) testjdk.Files {
	renamed := testjdk.Files{}
	for name, content := range files {
		data, err := r.Remap(parse(t, content))
		require.NoError(t, err, name)
		renamed[r.ClassName(strings.TrimSuffix(name, ".class"))+".class"] = string(data)
	}
	return renamed
}

func TestRemappedProgramRunsOnHotSpot(t *testing.T) {
	jdk := testjdk.Default(t)
	dir := jdk.CompileDir(t, "testdata/remap", "-g", "-parameters")
	const main = "old/lib/Main"
	member := func(class, name, descriptor string) rewrite.Member {
		return rewrite.Member{Class: main + class, Name: name, Descriptor: descriptor}
	}
	renamed := remapFiles(t, rewrite.NewRemapper(rewrite.Renames{
		Packages: map[string]string{"old": "fresh"},
		Classes:  map[string]string{main + "$Box$OldLid": "fresh/lib/Main$Box$FreshLid", main + "$1OldLocal": "fresh/lib/Main$1FreshLocal"},
		Modules:  map[string]string{"old.app": "fresh.app"},
		Members: map[rewrite.Member]string{
			member("$Mark", "oldKind", "()Ljava/lang/Class;"):      "freshKind",
			member("$Shape", "oldArea", "(L"+main+";)I"):           "freshArea",
			member("$Square", "oldSide", "I"):                      "freshSide",
			member("", "oldSeven", "(L"+main+";)I"):                "freshSeven",
			member("$Square", "oldSecret", "()Ljava/lang/String;"): "freshSecret",
			member("$Leaf", "oldItems", "Ljava/util/List;"):        "freshItems",
			member("$Leaf", "oldItems", "()Ljava/util/List;"):      "freshItems",
		},
		Hierarchy: openHierarchy(t, dir),
	}), testjdk.Read(t, dir, ""))

	want := strings.NewReplacer("old", "fresh", "Old", "Fresh").Replace(jdk.Run(t, "java", "-p", dir, "-m", "old.app/old.lib.Main"))
	assert.Equal(t, want, jdk.Run(t, "java", "-p", testjdk.Dir(t, renamed), "-m", "fresh.app/fresh.lib.Main"))
	for name, content := range renamed {
		if name != "fresh/lib/Main.class" { // the strings that it once compared lambdas with are still in its pool
			assert.False(t, strings.Contains(content, "old/lib"), name)
		}
	}
	assert.NotNil(t, parse(t, renamed["fresh/lib/Main$Tile.class"]).Method("oldSecret", "()Ljava/lang/String;"), "it overrides nothing")
}

// There and back again leaves a class as it was, if no constant had to be split.
func TestRemapLeavesNoOldName(t *testing.T) {
	there := rewrite.NewRemapper(rewrite.Renames{Packages: map[string]string{"java/util": "moved/here"}, Strings: true})
	back := rewrite.NewRemapper(rewrite.Renames{Packages: map[string]string{"moved/here": "java/util"}, Strings: true})
	files := readFiles(t, javaBase(t), "java/util/stream/")
	require.Greater(t, len(files), 300)
	moved := remapFiles(t, there, files)
	for name, content := range moved {
		require.False(t, strings.Contains(content, "java/util/"), name)
	}
	for name, content := range remapFiles(t, back, moved) {
		require.True(t, files[name] == content, name)
	}
}

func TestSharedConstantsAreSplit(t *testing.T) {
	b := cf.NewBuilder(cf.Java17, 0, "a/B", "java/lang/Object")
	b.AddField(0, "Code", "I")
	b.AddMethod(cf.AccStatic, "m", "()V").NewCode(3, 0).Ldc(b.Pool.String("a/B")).
		Field(cf.OpGetstatic, "a/B", "Code", "I").Field(cf.OpGetstatic, "[I", "Code", "I").Return("V")
	data, err := b.Bytes()
	require.NoError(t, err)
	data, err = rewrite.NewRemapper(rewrite.Renames{
		Classes: map[string]string{"a/B": "c/D"}, Members: map[rewrite.Member]string{{Class: "a/B", Name: "Code", Descriptor: "I"}: "f"},
	}).Remap(parse(t, data))
	require.NoError(t, err)
	assert.Equal(t, `ldc "a/B", getstatic c/D.f:I, getstatic [I.Code:I, return`, listing(t, &parse(t, data).Methods[0]))
}

func TestRemapFailures(t *testing.T) {
	b := cf.NewBuilder(cf.Java17, 0, "a/B", "gone/Base")
	b.AddMethod(cf.AccAbstract, "run", "()V")
	data, err := b.Bytes()
	require.NoError(t, err)
	_, err = rewrite.NewRemapper(rewrite.Renames{Members: map[rewrite.Member]string{{Class: "a/Job", Name: "run", Descriptor: "()V"}: "go"}}).Remap(parse(t, data))
	assert.ErrorAs(t, err, new(*verifier.MissingClassError))
	assert.ErrorContains(t, err, "gone.Base")

	_, err = rewrite.NewRemapper(rewrite.Renames{Packages: map[string]string{"a": strings.Repeat("x", 65_535)}}).Remap(parse(t, data))
	assert.ErrorIs(t, err, cf.ErrTooLarge)
}

func TestNamesAndText(t *testing.T) {
	r := rewrite.NewRemapper(rewrite.Renames{
		Packages: map[string]string{"com/a": "x/y", "com/a/api": "com/a/api", "one": "two", "": "named", "up": ""},
		Classes:  map[string]string{"com/a/Odd": "z/Even"},
	})
	for from, to := range map[string]string{
		"com/a/B": "x/y/B", "com/a/b/C$D": "x/y/b/C$D", "com/apple/B": "com/apple/B", "com/a": "com/a", "com/a/api/B": "com/a/api/B",
		"com/a/Odd$1": "z/Even$1", "com/a/Odder": "x/y/Odder", "[[Lcom/a/B;": "[[Lx/y/B;", "[I": "[I", "B": "named/B", "up/B": "B",
	} {
		assert.Equal(t, to, r.ClassName(from))
	}
	for from, to := range map[string]string{
		"com.a": "x.y", "com.a.B": "x.y.B", "com.a.": "x.y.", "/com/a/b.txt": "/x/y/b.txt", "com.a.debug=a/b": "x.y.debug=a/b",
		"com.a.Odd$1": "z.Even$1", "com/a/Odd.class": "z/Even.class", "[Lcom.a.B;": "[Lx.y.B;", "(ILcom/a/B;)V": "(ILx/y/B;)V",
		"META-INF/services/com.a.B": "META-INF/services/x.y.B", "one.B": "two.B", "up.B": "B",
		"com.apple": "", "com.a-b": "", "see com.a.B": "", "one": "", "one more.": "", "com.a.api.B": "", "": "", "/": "",
	} {
		if to == "" {
			to = from
		}
		assert.Equal(t, to, r.Text(from))
	}
}
