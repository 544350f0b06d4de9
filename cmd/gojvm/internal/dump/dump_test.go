package dump

import (
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

func printed(t *testing.T, printer Printer, data []byte, detail Detail) (string, error) {
	class, err := classfile.Parse(data)
	require.NoError(t, err)
	var out strings.Builder
	err = printer(&out, class, "source", detail)
	return out.String(), err
}

func TestEverything(t *testing.T) {
	classes := testjdk.Read(t, testjdk.Default(t).CompileDir(t, "testdata/Sample.java", "-g", "-parameters"), "")
	all := func(printer Printer) string {
		var out string
		for _, data := range classes {
			text, err := printed(t, printer, []byte(data), Everything)
			require.NoError(t, err)
			out += text
		}
		return out
	}

	text := all(Text)
	for _, want := range []string{
		"public class demo.Sample<T extends java.lang.Number & java.lang.Comparable<T>> {\n",
		"  int pick(int, java.lang.Object...) throws java.io.IOException;\n    descriptor: (I[Ljava/lang/Object;)I\n    flags: (0x0080) ACC_VARARGS\n",
		"// java/lang/Object.<init>:()V\n",
		"ConstantValue: double Infinity\n",
		`@demo.Sample$Note(text="café\n", sizes={1L, 2L}, type=int[].class, policy=java.lang.annotation.RetentionPolicy.CLASS)`,
		"field > type argument 0: @demo.Sample$Use\n",
		"parameter 0: @java.lang.Deprecated\n",
		"AnnotationDefault:\n      'x'\n",
		"50: same locals, stack [java/lang/IllegalStateException]\n",
		"slot 1 from 0 to 66: key I\n",
		"static final demo/Sample$Leaf named Leaf in demo/Sample\n",
		"PermittedSubclasses:\n  demo/Sample$Leaf\n",
		"  java.util.List<java.lang.String> names;\n    descriptor: Ljava/util/List;\n",
		"MethodHandle REF_getField demo/Sample$Point.x:I\n",
	} {
		assert.Contains(t, text, want)
	}

	lines := all(JSON)
	for line := range strings.Lines(lines) {
		assert.True(t, json.Valid([]byte(line)), line)
	}
	for _, want := range []string{
		`{"class":"demo.Sample$Leaf","source":"source","declaration":"final class demo.Sample$Leaf extends demo.Sample<java.lang.Integer>"`,
		`{"pc":0,"op":"iinc","wide":true,"local":1,"value":300}`,
		`"cases":[{"key":-1,"target":32},{"key":1000,"target":37}],"default":47`,
		`"kind":"Methodref","class":"java/lang/String","name":"length","descriptor":"()I"}`,
		`"kind":"Double","value":"Infinity"`,
		`{"name":"sizes","kind":"array","value":[{"kind":"long","value":1},{"kind":"long","value":2}]}`,
		`{"name":"AnnotationDefault","value":{"kind":"char","value":"x"}}`,
		`{"name":"Record","value":[{"name":"x","descriptor":"I","attributes":[`,
	} {
		assert.Contains(t, lines, want)
	}
}

// normalized leaves the lines of a listing that do not depend on spacing or on how constants are spelled.
func normalized(listing string) []string {
	ignored := regexp.MustCompile(`(?m)^(Classfile|Compiled from) .*|//.*| extends java.lang.Object\b`)
	indyZeros := regexp.MustCompile(`(invokedynamic#\d+),0`)
	listing = strings.ReplaceAll(listing, "java.lang.Object & ", "") // javap drops this bound
	var lines []string
	for line := range strings.Lines(ignored.ReplaceAllString(listing, "")) {
		if line = strings.ToLower(strings.Join(strings.Fields(line), "")); line != "" {
			lines = append(lines, indyZeros.ReplaceAllString(line, "$1"))
		}
	}
	return lines
}

func TestCodeAgreesWithJavap(t *testing.T) {
	jdk := testjdk.Default(t)
	finder := NewFinder(jdk.JDK, t.TempDir())
	defer finder.Close()
	names := []string{
		"java.lang.Math", "java.lang.String", "java.math.BigDecimal", "java.util.Map.Entry", "java.util.Collections",
		"java.util.concurrent.ConcurrentHashMap", "java.util.regex.Pattern", "java.io.ObjectInputStream", "java.time.Month",
	}
	var got string
	for _, name := range names {
		entries, err := finder.Find(name)
		require.NoError(t, err)
		data, err := entries[0].Read()
		require.NoError(t, err)
		text, err := printed(t, Text, data, Code)
		require.NoError(t, err)
		got += text
	}
	gotLines, wantLines := normalized(got), normalized(jdk.Run(t, "javap", append([]string{"-c", "-p"}, names...)...))
	for i := range min(len(gotLines), len(wantLines)) {
		require.Equal(t, wantLines[i], gotLines[i], "line %d", i)
	}
	assert.Equal(t, len(wantLines), len(gotLines))
}

// hostileClass has terminal escapes in its names, a malformed attribute and a bad instruction.
func hostileClass(tb testing.TB) []byte {
	const name = "a\x1b[2J\n\"\xc0\x80\xed\xa0\x80\xff"
	b := classfile.NewBuilder(classfile.Java17, 0, name, name, name)
	b.AddField(0, name, name).SetSignature(name)
	b.AddMethod(0, name, name).NewCode(1, 1).Ldc(b.Pool.String(name)).Constant(classfile.OpNew, 999).Raw(0xFF)
	b.AddAttribute(name, []byte{1, 2})
	b.AddAttribute("NestMembers", []byte{9})
	b.AddRecordComponent(name, "I")
	b.SetSourceFile(name)
	data, err := b.Bytes()
	require.NoError(tb, err)
	return data
}

func TestFaultsAreMarkedAndPrintingGoesOn(t *testing.T) {
	text, err := printed(t, Text, hostileClass(t), Everything)
	assert.ErrorContains(t, err, "Bad instruction at offset 5: illegal opcode")
	assert.Contains(t, text, "(no such constant)")
	assert.Contains(t, text, "NestMembers: error: Malformed NestMembers attribute: it is cut short")
	assert.Contains(t, text, `SourceFile: a\u001b[2J\n"\u0000\ud800\xff`)

	line, err := printed(t, JSON, hostileClass(t), Everything)
	assert.Error(t, err)
	assert.Contains(t, line, `{"class":"a\u001b[2J\n\"\u0000\ud800`+"\ufffd")
	assert.Contains(t, line, `"hex":"0102"`)

	_, err = printed(t, Text, hostileClass(t), Members)
	assert.NoError(t, err)
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestWriteErrorComesFirst(t *testing.T) {
	class, err := classfile.Parse(hostileClass(t))
	require.NoError(t, err)
	assert.ErrorIs(t, Text(fullDisk{}, class, "", Everything), io.ErrShortWrite)
}

// FuzzDump asks that any class gives harmless text and one line of valid JSON.
func FuzzDump(f *testing.F) {
	f.Add(hostileClass(f))
	for _, data := range testjdk.Read(f, testjdk.Default(f).CompileDir(f, "testdata/Sample.java", "-g"), "") {
		f.Add([]byte(data))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := classfile.Parse(data); err != nil {
			return
		}
		text, err := printed(t, Text, data, Everything)
		_, malformed := errors.AsType[*classfile.FormatError](err)
		require.True(t, err == nil || malformed)
		require.True(t, utf8.ValidString(text))
		require.False(t, strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }))

		line, _ := printed(t, JSON, data, Everything)
		require.True(t, json.Valid([]byte(line)) && utf8.ValidString(line), line)
		require.Equal(t, 1, strings.Count(line, "\n"))
	})
}
