package loader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"weak"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
)

// An Origin says where the bytes of a class or resource came from.
type Origin struct {
	Location string            // as in "x.jar!/a/B.class"; may be empty for generated classes
	Source   *classpath.Source // the jar, folder or module; nil if it is none of these
	Entry    classpath.Entry   // valid if Source is set
}

func originOf(e classpath.Entry) Origin { return Origin{e.Location(), e.Source(), e} }

// DefineOptions qualify a definition. The zero value is an ordinary class of unknown origin.
type DefineOptions struct {
	Source Origin

	// Hidden keeps the class out of the namespace and gives it a unique name.
	Hidden bool
	// Host is the lookup class of a hidden class.
	Host *Class
	// Nestmate puts a hidden class in the nest of Host.
	Nestmate bool
	// Strong keeps a hidden class alive for as long as its loader.
	Strong bool

	// For a VM only:

	// Domain is kept for Class.Domain. A VM puts the protection domain here.
	Domain any
	// Trusted skips the format check and verification, and lets a subclass of the JDK's
	// MagicAccessorImpl skip access checks. It is only for bytes that the JDK itself generates.
	Trusted bool

	ofJDK bool   // read from the JDK's own image or rt.jar
	basis []byte // see Pool
}

// Define is ClassLoader.defineClass: it makes a class of data, loads its supertypes and
// enters it in the namespace (JVMS §5.3.5). The name may be empty, to take the one in data.
// A name that the loader already knows is a LinkageError. The class keeps data, which must not change.
func (l *Loader) Define(ctx context.Context, name string, data []byte, opts DefineOptions) (*Class, error) {
	c, won, err := l.define(ctx, name, data, opts)
	if err == nil && !won {
		return nil, newError(LinkageError, "loader %s attempted duplicate %s definition for %s. (%s)", l, c.kind(), c, c.lineage()).between(c, nil)
	}
	return c, err
}

// define returns the earlier class, and false, if the name turns out to be taken.
func (l *Loader) define(ctx context.Context, name string, data []byte, opts DefineOptions) (c *Class, won bool, err error) {
	hooks := &l.system.hooks
	if hooks.Transform != nil && !opts.Hidden && !opts.Trusted {
		replaced, err := hooks.Transform(ctx, l, name, data, opts)
		if err != nil {
			return nil, false, err
		}
		if replaced != nil {
			data, opts.ofJDK = replaced, false
		}
	}
	if hooks.Retransform != nil && !opts.Hidden && !opts.Trusted {
		replaced, err := hooks.Retransform(ctx, l, name, data, opts)
		if err != nil {
			return nil, false, err
		}
		if replaced != nil {
			data, opts.basis, opts.ofJDK = replaced, data, false
		}
	}
	if c, err = l.derive(ctx, name, data, opts); err != nil {
		return nil, false, err
	}
	if opts.Hidden {
		if err := l.keepHidden(ctx, c, opts); err != nil {
			return nil, false, err
		}
	} else if winner, err := l.record(c); winner != c {
		return winner, false, err
	}
	if hooks.Defined != nil {
		hooks.Defined(ctx, c)
	}
	return c, true, nil
}

// derive makes a class that is complete but that nothing knows of yet.
func (l *Loader) derive(ctx context.Context, name string, data []byte, opts DefineOptions) (*Class, error) {
	trusted := opts.Trusted || opts.ofJDK
	file, err := l.parse(name, data, trusted)
	if err != nil {
		return nil, err
	}
	switch {
	case opts.Hidden:
		// HotSpot's suffix is an address; this one only looks the part.
		name = fmt.Sprintf("%s+0x%016x", cmp.Or(name, file.Name()), 0x800000000+l.system.serial.Add(1)<<10)
	case name != "" && name != file.Name():
		return nil, &Error{Kind: NoClassDefFoundError, Message: name + " (wrong name: " + file.Name() + ")", Class: name}
	default:
		name = file.Name()
	}
	if l.prohibits(name) {
		return nil, &Error{Kind: SecurityException, Message: "Prohibited package name: " + dotted(packageOf(name)), Class: name}
	}
	c := l.newClass(name, file.Flags)
	c.pool.Store(&Pool{class: c, file: file, basis: opts.basis})
	c.origin, c.domain, c.hidden, c.trusted = opts.Source, opts.Domain, opts.Hidden, trusted
	if file.Major < classfile.Java6 && c.IsInterface() {
		c.flags |= accAbstract // old compilers left it out
	}
	if err := c.loadSupertypes(ctx); err != nil {
		return nil, err
	}
	if !opts.ofJDK {
		if err := c.checkSupertypes(); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (l *Loader) parse(name string, data []byte, trusted bool) (file *classfile.Class, err error) {
	if trusted {
		file, err = classfile.Parse(data)
	} else {
		file, err = classfile.ParseChecked(data, classfile.CheckOptions{Release: l.system.release, Preview: l.system.preview, Name: name})
	}
	if bad, ok := errors.AsType[*classfile.FormatError](err); ok {
		return nil, &Error{Kind: bad.Kind.String(), Message: bad.Message, Detail: err, Class: name}
	}
	return file, err
}

func (l *Loader) keepHidden(ctx context.Context, c *Class, opts DefineOptions) error {
	if opts.Nestmate && opts.Host != nil {
		host, err := opts.Host.NestHost(ctx)
		if err != nil {
			return err
		}
		c.nest.Store(&nest{host: host})
	}
	pointer := weak.Make(c)
	l.system.mu.Lock()
	defer l.system.mu.Unlock()
	l.hidden.add(pointer)
	if opts.Strong {
		l.strong = append(l.strong, c)
	}
	return nil
}

// A seal records where the first class of a package came from.
type seal struct {
	source *classpath.Source
	sealed bool
}

// checkSeal refuses to mix a sealed package with classes from another source, whichever came first.
func (l *Loader) checkSeal(name string, source *classpath.Source) error {
	pkg := packageOf(name)
	if pkg == "" {
		return nil
	}
	now := seal{source: source}
	if source.Kind() == classpath.Jar {
		manifest, _ := source.Manifest() // a broken one seals nothing
		now.sealed = manifest.Sealed(pkg)
	}
	l.system.mu.Lock()
	defer l.system.mu.Unlock()
	first, known := l.seals[pkg]
	switch {
	case !known && l.seals == nil:
		l.seals = map[string]seal{strings.Clone(pkg): now}
	case !known:
		l.seals[strings.Clone(pkg)] = now
	case first.sealed && first.source != source:
		return &Error{Kind: SecurityException, Message: "sealing violation: package " + dotted(pkg) + " is sealed", Class: name}
	case !first.sealed && now.sealed:
		return &Error{Kind: SecurityException, Message: "sealing violation: can't seal package " + dotted(pkg) + ": already defined", Class: name}
	}
	return nil
}
