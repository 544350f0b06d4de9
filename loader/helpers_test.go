package loader_test

import (
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/loader"
)

const (
	object = "java/lang/Object"
	getter = "()Ljava/lang/Object;"
	public = cf.AccPublic
	face   = cf.AccPublic | cf.AccInterface | cf.AccAbstract
)

// A spec is a class under construction.
type spec struct {
	*cf.Builder
	name string
}

// class begins a class with a public constructor, or an interface.
func class(flags cf.Flags, name, super string, interfaces ...string) spec {
	s := spec{cf.NewBuilder(cf.Java17, flags, name, super, interfaces...), name}
	if !flags.Has(cf.AccInterface) {
		s.AddMethod(public, "<init>", "()V").NewCode(1, 1).Op(cf.OpAload0).Invoke(cf.OpInvokespecial, super, "<init>", "()V").Op(cf.OpReturn)
	}
	return s
}

func plain(name string) spec { return class(public, name, object) }

// method adds a method that returns the name of its class.
func (s spec) method(flags cf.Flags, name, descriptor string) spec {
	m := s.AddMethod(flags, name, descriptor)
	if !flags.Has(cf.AccAbstract) {
		m.NewCode(1, 2).Ldc(s.Pool.String(s.name)).Op(cf.OpAreturn)
	}
	return s
}

func (s spec) field(flags cf.Flags, name, descriptor string) spec {
	s.AddField(flags, name, descriptor)
	return s
}

func (s spec) with(edit func(*cf.Builder)) spec {
	edit(s.Builder)
	return s
}

func (s spec) bytes() []byte {
	data, err := s.Bytes()
	if err != nil {
		panic(err)
	}
	return data
}

func filesOf(prefix string, classes ...spec) testjdk.Files {
	files := testjdk.Files{}
	for _, c := range classes {
		files[prefix+c.name+".class"] = string(c.bytes())
	}
	return files
}

func fsOf(files testjdk.Files) fs.FS {
	fsys := fstest.MapFS{}
	for name, data := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(data)}
	}
	return fsys
}

func pathOf(location string, classes ...spec) *classpath.Path {
	path := classpath.NewPath(classpath.Options{})
	path.Append(classpath.FromFS(fsOf(filesOf("", classes...)), location))
	return path
}

func newSystem(t *testing.T, opts loader.Options) *loader.System {
	t.Helper()
	if opts.JDK == nil {
		opts.JDK = testjdk.Default(t).JDK
	}
	s, err := loader.NewSystem(opts)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, s.Close()) })
	return s
}

func load(t *testing.T, l *loader.Loader, name string) *loader.Class {
	t.Helper()
	c, err := l.Load(t.Context(), name)
	require.NoError(t, err)
	return c
}

func requireKind(t *testing.T, kind string, err error) loader.Error {
	t.Helper()
	var e *loader.Error
	require.ErrorAs(t, err, &e)
	require.Equal(t, kind, e.Kind, e.Message)
	return *e
}
