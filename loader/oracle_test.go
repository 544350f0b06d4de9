package loader_test

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/loader"
)

// A scenario is the classes of two loaders, each of which prefers its own. Those
// of the child whose simple names start with Probe are run, each in fresh loaders.
type scenario struct {
	name          string
	parent, child []spec
}

// probe makes a Supplier whose get method has the given straight-line code, which leaves one reference.
func probe(name, super string, code func(*cf.CodeBuilder), interfaces ...string) spec {
	s := class(public, name, super, append(interfaces, "java/util/function/Supplier")...)
	body := s.AddMethod(public, "get", getter).NewCode(4, 1)
	code(body)
	body.Op(cf.OpAreturn)
	return s
}

func create(c *cf.CodeBuilder, name string) *cf.CodeBuilder {
	return c.Class(cf.OpNew, name).Op(cf.OpDup).Invoke(cf.OpInvokespecial, name, "<init>", "()V")
}

// compareWithHotSpot checks each probe's result or error, and returns HotSpot's answers.
// Messages are compared too, except those of the errors that the pattern unworded matches.
func compareWithHotSpot(t *testing.T, jdk testjdk.JDK, scenarios []scenario, unworded string) []string {
	system := newSystem(t, loader.Options{JDK: jdk.JDK})
	files := testjdk.Files{}
	var labels, got []string
	for i, s := range scenarios {
		maps.Copy(files, filesOf(fmt.Sprint(i, "/parent/"), s.parent...))
		maps.Copy(files, filesOf(fmt.Sprint(i, "/child/"), s.child...))
		parentPath, childPath := pathOf("parent", s.parent...), pathOf("child", s.child...)
		for _, c := range s.child {
			if strings.Contains(c.name, "Probe") {
				files["probes"] += fmt.Sprintln(i, c.name)
				child := system.NewLoader("child", system.NewLoader("parent", nil, loader.ChildFirst(parentPath)), loader.ChildFirst(childPath))
				result, err := runProbe(t.Context(), child, c.name)
				if err != nil {
					result = err.Error()
				}
				labels, got = append(labels, s.name+" "+c.name), append(got, result)
			}
		}
	}
	want := strings.Split(strings.TrimSpace(jdk.Run(t, "java", "-XX:TieredStopAtLevel=1", "testdata/Oracle.java", testjdk.Jar(t, "cases.zip", files))), "\n")
	require.Len(t, want, len(got))
	varying := regexp.MustCompile(` @(0x)?[0-9a-f]+|\r|(` + unworded + `):.*`)
	for i := range want {
		assert.Equal(t, varying.ReplaceAllString(want[i], "$2"), varying.ReplaceAllString(got[i], "$2"), labels[i])
	}
	return want
}

// runProbe does the linking that running a probe would, and returns what its last call would.
func runProbe(ctx context.Context, l *loader.Loader, name string) (string, error) {
	c, err := l.Load(ctx, name)
	if err != nil {
		return "", err
	}
	if err := c.Link(ctx); err != nil {
		return "", err
	}
	get := c.DeclaredMethod("get", getter)
	code, _ := get.Member().Code()
	receiver, result := c, ""
	for in, err := range code.Instructions() {
		switch in.Op {
		case cf.OpNew:
			if receiver, err = c.Pool().Class(ctx, in.Index); err == nil {
				err = cmp.Or(receiver.CheckInstantiable(), receiver.Link(ctx))
			}
		case cf.OpCheckcast, cf.OpAnewarray:
			_, err = c.Pool().Class(ctx, in.Index)
		case cf.OpGetfield, cf.OpGetstatic, cf.OpPutfield, cf.OpPutstatic:
			_, err = c.Pool().Field(ctx, in.Index, in.Op, get)
			result = ""
		case cf.OpInvokevirtual, cf.OpInvokespecial, cf.OpInvokestatic, cf.OpInvokeinterface:
			result, err = call(ctx, c.Pool(), in, receiver)
		}
		if err != nil {
			return "", err
		}
	}
	return cmp.Or(result, "null"), nil
}

func call(ctx context.Context, pool *loader.Pool, in cf.Instruction, receiver *loader.Class) (string, error) {
	m, err := pool.Method(ctx, in.Index, in.Op)
	switch {
	case err != nil:
	case in.Op == cf.OpInvokevirtual:
		m, err = receiver.Select(m)
	case in.Op == cf.OpInvokeinterface:
		owner, _ := pool.Owner(ctx, in.Index)
		m, err = receiver.SelectInterface(owner, m)
	}
	if err != nil || m.Name() == "<init>" {
		return "", err
	}
	return m.Class().Name(), nil
}

// runnableJDKs returns the installed JDKs whose messages are imitated.
func runnableJDKs() []testjdk.JDK {
	var jdks []testjdk.JDK
	for _, jdk := range testjdk.All() {
		if jdk.Release >= 17 {
			jdks = append(jdks, jdk)
		}
	}
	return jdks
}
