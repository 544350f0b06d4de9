package classfile_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

// TestWholeJDK checks, decodes and rewrites every class of each installed JDK.
func TestWholeJDK(t *testing.T) {
	testjdk.Default(t)
	for _, jdk := range testjdk.All() {
		t.Run(fmt.Sprint("JDK ", jdk.Release), func(t *testing.T) {
			count := 0
			for _, source := range librarySources(t, jdk) {
				entries, err := source.Entries()
				require.NoError(t, err)
				for _, entry := range entries {
					if strings.HasSuffix(entry.Name(), ".class") {
						data, err := entry.Read()
						require.NoError(t, err)
						require.NoError(t, exerciseValid(data, CheckOptions{Release: jdk.Release, Preview: true}), entry.Location())
						count++
					}
				}
			}
			t.Log(count, "classes")
			assert.Greater(t, count, 5000)
		})
	}
}

func librarySources(t *testing.T, jdk testjdk.JDK) []*classpath.Source {
	if !jdk.Modular() {
		boot := jdk.BootPath()
		t.Cleanup(func() { assert.NoError(t, boot.Close()) })
		return boot.Sources()
	}
	var sources []*classpath.Source
	image := jdk.Image(t)
	for _, name := range image.Modules() {
		module, _ := image.Module(name)
		sources = append(sources, module)
	}
	return sources
}

func exerciseValid(data []byte, opts CheckOptions) error {
	c, err := Parse(data)
	if err != nil {
		return err
	}
	if err := c.Check(opts); (err != nil) != c.Flags.Has(AccModule) {
		return fmt.Errorf("exactly modules should fail the check: %w", err)
	}
	if written, err := c.Edit().Bytes(); !bytes.Equal(written, data) {
		return fmt.Errorf("it is written differently: %w", err)
	}
	return readAll(c)
}

// readAll decodes every attribute, signature, descriptor and instruction.
func readAll(c *Class) error {
	var errs []error
	note := func(_ any, err error) {
		if err != nil {
			errs = append(errs, err)
		}
	}
	table := func(t AttributeTable) {
		for a := range t.Attributes() {
			note(a.Decode())
		}
	}
	table(c.AttributeTable)
	if s := c.Signature(); s != "" {
		note(ParseClassSignature(s))
	}
	components, _ := c.Record()
	for _, component := range components {
		table(component.AttributeTable)
	}
	for _, f := range c.Fields {
		table(f.AttributeTable)
		note(ParseType(f.Descriptor()))
		if s := f.Signature(); s != "" {
			note(ParseFieldSignature(s))
		}
	}
	for _, m := range c.Methods {
		table(m.AttributeTable)
		note(ParseMethodDescriptor(m.Descriptor()))
		if s := m.Signature(); s != "" {
			note(ParseMethodSignature(s))
		}
		code, _ := m.Code()
		table(code.AttributeTable)
		code.Line(1)
		for in, err := range code.Instructions() {
			in.Case(in.NumCases() - 1)
			note(nil, err)
		}
	}
	return errors.Join(errs...)
}
