package loader_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/loader"
)

func TestLoadRecordsOnlyTheLoaderThatWasAsked(t *testing.T) {
	s := newSystem(t, loader.Options{})
	top := s.NewLoader("top", nil, loader.ParentFirst(pathOf("top", plain("A"), plain("B"))))
	middle := s.NewLoader("middle", top, nil)
	requests := 0
	child := s.NewLoader("child", middle, loader.LoadFunc(func(ctx context.Context, l *loader.Loader, name string) (*loader.Class, error) {
		requests++
		return l.Parent().Find(ctx, name)
	}))

	a := load(t, child, "A")
	assert.Same(t, a, load(t, child, "[[LA;").Component().Component())
	assert.Equal(t, 1, requests)
	assert.Same(t, top, a.Loader())
	assert.Equal(t, "top/A.class", a.Source().Location)
	assert.Same(t, a, child.Loaded("A"))
	assert.Nil(t, middle.Loaded("A"))
	assert.Empty(t, slices.Collect(child.Classes()))
	assert.Zero(t, testing.AllocsPerRun(10, func() { child.Loaded("A"); child.Loaded("absent") }))

	_, err := child.Define(t.Context(), "A", plain("A").bytes(), loader.DefineOptions{})
	assert.Contains(t, requireKind(t, loader.LinkageError, err).Message, "loader 'child' attempted duplicate class definition for A.")
	_, err = middle.FindOwn(t.Context(), "B")
	assert.ErrorIs(t, err, loader.ErrNotFound)
}

func TestNamesThatAreNoClass(t *testing.T) {
	s := newSystem(t, loader.Options{})
	for _, name := range []string{"", "int", "[", "[V", "[L;", "[II", "[L[I;", "[Ljava/lang/Object", "java.lang.Object", "../A", strings.Repeat("[", 256) + "I"} {
		_, err := s.App().Load(t.Context(), name)
		assert.ErrorIs(t, err, loader.ErrNotFound, name)
	}
	liar := s.NewLoader("liar", nil, loader.LoadFunc(func(ctx context.Context, l *loader.Loader, _ string) (*loader.Class, error) {
		return l.Parent().Load(ctx, object)
	}))
	_, err := liar.Load(t.Context(), "A")
	assert.ErrorIs(t, err, loader.ErrNotFound)
}

func TestSubtyping(t *testing.T) {
	s := newSystem(t, loader.Options{})
	for pair, want := range map[string]bool{
		"java/util/ArrayList java/lang/Iterable": true, "java/util/List java/lang/Object": true, "java/lang/Object java/util/List": false,
		"[I java/io/Serializable": true, "[I [J": false, "[I [Ljava/lang/Object;": false, "[[I [Ljava/lang/Cloneable;": true,
		"[Ljava/lang/String; [Ljava/lang/Comparable;": true, "[Ljava/lang/String; java/lang/Comparable": false, "java/lang/Object [I": false,
	} {
		sub, super, _ := strings.Cut(pair, " ")
		assert.Equal(t, want, load(t, s.App(), sub).IsSubtypeOf(load(t, s.App(), super)), pair)
	}
	assert.Same(t, load(t, s.App(), "[I"), s.Primitive('I').ArrayOf())
	assert.False(t, s.Primitive('I').IsSubtypeOf(load(t, s.App(), object)))
	assert.Nil(t, s.Primitive('V').ArrayOf())
}

func TestResolutionRemembersLinkageErrorsOnly(t *testing.T) {
	s := newSystem(t, loader.Options{})
	var failure error
	l := s.NewLoader("l", nil, loader.BytesFunc(func(name string) ([]byte, error) { return plain(name).bytes(), failure }))
	user := plain("User")
	missing, flaky := user.Pool.Class("Missing"), user.Pool.Class("Flaky")
	c, err := l.Define(t.Context(), "", user.bytes(), loader.DefineOptions{})
	require.NoError(t, err)

	failure = os.ErrNotExist
	_, first := c.Pool().Class(t.Context(), missing)
	assert.ErrorIs(t, requireKind(t, loader.NoClassDefFoundError, first).Cause, loader.ErrNotFound)
	assert.NotErrorIs(t, first, loader.ErrNotFound)
	failure = errors.New("disk on fire")
	_, err = c.Pool().Class(t.Context(), flaky)
	assert.Same(t, failure, err)

	failure = nil
	_, err = c.Pool().Class(t.Context(), missing)
	assert.Same(t, first, err)
	_, err = c.Pool().Class(t.Context(), flaky)
	assert.NoError(t, err)
}

func TestOnlyTheJDKDefinesJavaPackages(t *testing.T) {
	s := newSystem(t, loader.Options{})
	_, err := s.App().Define(t.Context(), "", plain("java/fresh/A").bytes(), loader.DefineOptions{})
	assert.Equal(t, "Prohibited package name: java.fresh", requireKind(t, loader.SecurityException, err).Message)
	_, err = s.Platform().Define(t.Context(), "", plain("java/fresh/A").bytes(), loader.DefineOptions{})
	assert.NoError(t, err)
}

func TestHiddenClasses(t *testing.T) {
	s := newSystem(t, loader.Options{})
	l := s.NewLoader("l", nil, loader.ParentFirst(pathOf("l", plain("a/Host").method(cf.AccPrivate|cf.AccStatic, "m", getter))))
	host := load(t, l, "a/Host")
	body := plain("a/Body")
	self, secret := body.Pool.Class("a/Body"), body.Pool.Methodref("a/Host", "m", getter)
	for _, nestmate := range []bool{true, false} {
		c, err := l.Define(t.Context(), "", body.bytes(), loader.DefineOptions{Hidden: true, Host: host, Nestmate: nestmate, Domain: 7})
		require.NoError(t, err)
		assert.Regexp(t, `^a\.Body/0x[0-9a-f]{16}$`, c.String())
		assert.Equal(t, 7, c.Domain())
		assert.Nil(t, l.Loaded(c.Name()))
		assert.Contains(t, slices.Collect(s.Classes()), c)
		resolved, _ := c.Pool().Class(t.Context(), self)
		assert.Same(t, c, resolved)
		_, err = c.Pool().Method(t.Context(), secret, cf.OpInvokestatic)
		assert.Equal(t, nestmate, err == nil, err)
	}
}

func TestOnlyTrustedAccessorsAreExemptFromAccessChecks(t *testing.T) {
	s := newSystem(t, loader.Options{})
	const magic = "jdk/internal/reflect/MagicAccessorImpl"
	if _, err := s.App().Load(t.Context(), magic); err != nil {
		t.Skip("this JDK generates no accessors")
	}
	accessor := class(public, "Accessor", magic).bytes()
	_, err := s.App().Define(t.Context(), "", accessor, loader.DefineOptions{})
	requireKind(t, loader.IllegalAccessError, err)
	c, err := s.App().Define(t.Context(), "", accessor, loader.DefineOptions{Trusted: true})
	require.NoError(t, err)
	_, err = loader.ResolveField(t.Context(), c, load(t, s.App(), "java/lang/String"), "hash", "I", cf.RefGetField)
	assert.NoError(t, err)
}

func TestMethodsThatNoClassFileDeclares(t *testing.T) {
	s := newSystem(t, loader.Options{})
	caller, err := s.App().Define(t.Context(), "", plain("A").bytes(), loader.DefineOptions{})
	require.NoError(t, err)
	m, err := loader.ResolveMethod(t.Context(), caller, load(t, s.App(), "java/lang/invoke/MethodHandle"), "invokeExact", "(IJ)V", cf.RefInvokeVirtual)
	require.NoError(t, err)
	assert.True(t, m.IsSignaturePolymorphic())
	_, err = loader.ResolveMethod(t.Context(), caller, load(t, s.App(), "[I"), "clone", getter, cf.RefInvokeVirtual)
	assert.NoError(t, err)
	_, err = loader.ResolveMethod(t.Context(), caller, load(t, s.App(), "[I"), "finalize", "()V", cf.RefInvokeVirtual)
	requireKind(t, loader.IllegalAccessError, err)
}

func TestLookupInALargeClass(t *testing.T) {
	big := plain("Big")
	for i := range 1000 {
		big.field(public, fmt.Sprint("f", i), "I")
	}
	c, err := newSystem(t, loader.Options{}).App().Define(t.Context(), "", big.bytes(), loader.DefineOptions{})
	require.NoError(t, err)
	assert.Equal(t, 777, c.DeclaredField("f777", "I").Index())
	assert.Nil(t, c.DeclaredField("f777", "J"))
}

func TestEndlessNestingIsRefused(t *testing.T) {
	s := newSystem(t, loader.Options{})
	hierarchy := s.NewLoader("hierarchy", nil, loader.BytesFunc(func(name string) ([]byte, error) { return class(public, name, name+"x").bytes(), nil }))
	recursion := s.NewLoader("recursion", nil, loader.LoadFunc(func(ctx context.Context, l *loader.Loader, name string) (*loader.Class, error) {
		return l.Load(ctx, name)
	}))
	for _, l := range []*loader.Loader{hierarchy, recursion} {
		_, err := l.Load(t.Context(), "A")
		requireKind(t, loader.StackOverflowError, err)
	}
}

func TestSealedPackages(t *testing.T) {
	sealed := testjdk.Jar(t, "sealed.jar", testjdk.Files{testjdk.ManifestName: testjdk.Manifest("Sealed: true")}, filesOf("", plain("a/In"), plain("a/Too")))
	path := sealed + string(os.PathListSeparator) + testjdk.Dir(t, filesOf("", plain("a/Out")))
	for first, second := range map[string]string{"a/In": "a/Out", "a/Out": "a/In"} {
		app := newSystem(t, loader.Options{ClassPath: path}).App()
		load(t, app, first)
		_, err := app.Load(t.Context(), second)
		assert.Contains(t, requireKind(t, loader.SecurityException, err).Message, "sealing violation")
	}
	app := newSystem(t, loader.Options{ClassPath: path}).App()
	assert.Same(t, load(t, app, "a/In").Source().Source, load(t, app, "a/Too").Source().Source)
}

func TestHooks(t *testing.T) {
	type key struct{}
	var defined []string
	s := newSystem(t, loader.Options{ClassPath: testjdk.Dir(t, filesOf("", plain("A"), plain("B"))), Hooks: loader.Hooks{
		Transform: func(ctx context.Context, _ *loader.Loader, name string, _ []byte, _ loader.DefineOptions) ([]byte, error) {
			assert.Equal(t, "thread", ctx.Value(key{}))
			if name == "A" {
				return class(public, "A", "B").bytes(), nil
			}
			return nil, nil
		},
		Defined:        func(_ context.Context, c *loader.Class) { defined = append(defined, c.Name()) },
		DescribeLoader: func(*loader.Loader) string { return "com.Foo @1" },
	}})
	_, err := s.App().Load(context.WithValue(t.Context(), key{}, "thread"), "A")
	require.NoError(t, err)
	assert.Equal(t, []string{object, "B", "A"}, defined)
	assert.Equal(t, "'app' com.Foo @1", s.App().String()+" "+s.NewLoader("x", nil, nil).String())
	assert.Equal(t, 1, s.App().SetPeer(1))
	assert.Equal(t, 1, s.App().SetPeer(2))
}

func TestVerifyLeavesTheNamespaceAlone(t *testing.T) {
	s := newSystem(t, loader.Options{AssumeMissing: func(name string) bool { return name == "Gone" }})
	l := s.NewLoader("l", nil, loader.ParentFirst(pathOf("l", plain("A"), class(public, "B", "A"))))
	c, err := l.Verify(t.Context(), "", class(public, "A", "Gone").bytes(), nil)
	require.NoError(t, err)
	assert.Equal(t, []string{"Gone"}, c.Assumptions())
	assert.Nil(t, l.Loaded("A"))

	load(t, l, "B")
	_, err = l.Verify(t.Context(), "", class(public, "A", "B").bytes(), nil)
	requireKind(t, loader.ClassCircularityError, err)
	_, err = l.Verify(t.Context(), "", class(public, "A", "Lost").bytes(), nil)
	assert.Equal(t, "Lost", requireKind(t, loader.NoClassDefFoundError, err).Target)
}

func TestExplainAndResources(t *testing.T) {
	jar := func(name string) string {
		return testjdk.Jar(t, name, filesOf("", plain("a/A")), testjdk.Files{"r.txt": name})
	}
	first, second, own := jar("first.jar"), jar("second.jar"), jar("own.jar")
	s := newSystem(t, loader.Options{ClassPath: first + string(os.PathListSeparator) + second})
	path := classpath.OpenPath(own, classpath.Options{})
	defer path.Close()
	l := s.NewLoader("l", s.App(), loader.ParentFirst(path))
	locations := func(resources []loader.Resource) (all []string) {
		for _, r := range resources {
			all = append(all, r.Location)
		}
		return all
	}

	e := l.ExplainClass(t.Context(), "a/A")
	assert.Equal(t, first+"!/a/A.class", e.Found.Location)
	assert.Equal(t, []string{second + "!/a/A.class", own + "!/a/A.class"}, locations(e.Lost))
	assert.Equal(t, loader.Step{Loader: l, Why: "parent first", Outcome: loader.Delegated, To: s.App()}, e.Steps[0])
	assert.Nil(t, s.App().Loaded("a/A"))

	all, err := l.Resources(t.Context(), "r.txt")
	require.NoError(t, err)
	assert.Equal(t, []string{first + "!/r.txt", second + "!/r.txt", own + "!/r.txt"}, locations(all))
	all, _ = l.OwnResources(t.Context(), "r.txt")
	assert.Equal(t, []string{own + "!/r.txt"}, locations(all))
	r, _ := l.Resource(t.Context(), "java/sql/Date.class")
	assert.Equal(t, "jrt:/java.sql/java/sql/Date.class", r.Location)
}
