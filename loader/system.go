package loader

import (
	"cmp"
	"context"
	"errors"
	"hash/maphash"
	"io/fs"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/modules"
	"github.com/gojvm/gojvm/verifier"
)

// Options configure a System. The three paths are lists as for "java -cp", except that an empty one has no elements.
type Options struct {
	// JDK supplies the class library. If it is nil, the JDK's classes are assumed; see AssumeMissing.
	JDK *classpath.JDK
	// ClassPath is searched by the app loader.
	ClassPath string
	// ExtDirs lists folders whose jars are added to the platform (ext) loader.
	ExtDirs string
	// BootAppend is searched by the bootstrap loader after the JDK, as with -Xbootclasspath/a.
	BootAppend string
	// FS is where those paths are looked up. Nil means the host's file system.
	FS fs.FS
	// Preview accepts classes that use the JDK's preview features.
	Preview bool
	// AddModules names root modules beyond the default ones, as --add-modules does. It is ignored if Live is set.
	AddModules []string
	// ModulePath and MainModule are those of --module-path and -m, less the class. If the modules do not
	// resolve, NewSystem fails as java would. They too are ignored if Live is set.
	ModulePath, MainModule string
	// Properties are the system properties, of which a few change how jars are read; see classpath.JavaOptions.
	Properties map[string]string

	// AssumeMissing says whether a class that another needs, and that cannot be found, is to
	// be replaced by a stand-in of which the best is assumed. Classes linked that way must not be run.
	// If JDK is nil, the classes in the JDK's usual packages are assumed in any case.
	AssumeMissing func(name string) bool

	Hooks Hooks

	// For a VM only:

	// Live leaves the boot layer to a VM, whose class library calls Loader.DefineModule.
	// Until it defines java.base, the bootstrap loader serves that module alone and
	// module boundaries are not checked. Otherwise NewSystem builds the layer itself.
	Live bool
	// Patches has, by the name of a module in the JDK's image, the jars and folders that are
	// searched before it, as with --patch-module. Their classes are verified like any others.
	Patches map[string][]string
}

// Hooks let a VM or tool take part in loading. Each may be nil, and may be called from many goroutines.
type Hooks struct {
	// Transform may replace a class's bytes before they are parsed, and returns nil to keep them.
	// It must not change data. The name is empty if the caller of Define gave none. Replaced
	// bytes are always verified. Hidden classes, and those that Define is told to trust, are not offered.
	Transform func(ctx context.Context, l *Loader, name string, data []byte, opts DefineOptions) ([]byte, error)
	// Defined is told of each new class but arrays, once. Other goroutines may already be using it.
	Defined func(ctx context.Context, c *Class)
	// DescribeLoader words a loader made by NewLoader for messages, as in "com.Foo @1b6d3586".
	// If it returns "", the loader's name is used, in single quotes.
	DescribeLoader func(l *Loader) string

	// For a VM only:

	// Retransform is like Transform and follows it, but what it does can be undone: see Class.Basis.
	Retransform func(ctx context.Context, l *Loader, name string, data []byte, opts DefineOptions) ([]byte, error)
	// Fallback defines what a built-in loader cannot: a class in a signed jar, or in a
	// module that is not in the JDK's image. Without it signatures are not checked.
	Fallback func(ctx context.Context, l *Loader, name string) (*Class, error)
	// Failed may replace the error with which a policy has ended the search for a class.
	Failed func(ctx context.Context, name string, err error) error
	// Needed may refuse a class that another refers to, each time that it is resolved or extended.
	Needed func(ctx context.Context, from, target *Class) error
	// ModuleHash gives the identity hash by which messages tell unnamed modules apart.
	ModuleHash func(m *Module) uint32
}

// A System is the loaders of one VM, or of one analysis.
type System struct {
	jdk     *classpath.JDK
	image   *classpath.Image // nil for JDK 8 and for no JDK
	release int
	preview bool
	live    bool
	hooks   Hooks
	assume  func(name string) bool

	properties map[string]string

	bootstrap, platform, app     *Loader
	bootPath, extPath, classPath *classpath.Path
	patches                      map[string]*classpath.Path // by module
	modulePath                   *modules.Path
	primitives                   [len(primitiveDescriptors)]*Class
	seed                         maphash.Seed
	serial                       atomic.Uint64 // numbers modules and hidden classes
	verifying                    verifier.Workspace
	startupName                  func(name string) (int, bool) // nil in a VM, which cannot spare the time at its start

	mu      sync.Mutex // guards changes to namespaces, constraints and seals, and the next two fields
	loaders weakList[Loader]
	assumed map[string]*Class

	moduleMu sync.RWMutex
	base     *Module     // java.base, or the bootstrap loader's unnamed module if there are no modules
	booting  atomic.Bool // java.base is yet to be defined
}

const primitiveDescriptors = "ZBCSIJFDV"

// NewSystem opens the JDK and the paths, and makes the three built-in loaders.
// Like java, it passes over path elements that it cannot open; see classpath.Path.Skipped.
func NewSystem(opts Options) (*System, error) {
	s := &System{jdk: opts.JDK, release: classfile.LatestRelease, preview: opts.Preview, properties: maps.Clone(opts.Properties), live: opts.Live, hooks: opts.Hooks, assume: opts.AssumeMissing, seed: maphash.MakeSeed()}
	if opts.JDK != nil {
		s.release = opts.JDK.Release
	}
	if opts.JDK == nil || opts.JDK.APIOnly() {
		s.assume = func(name string) bool {
			return opts.JDK == nil && inJDKPackage(name) || inInternalPackage(name) || opts.AssumeMissing != nil && opts.AssumeMissing(name)
		}
	}
	if opts.JDK != nil && opts.JDK.Modular() {
		image, err := opts.JDK.OpenImage()
		if err != nil {
			return nil, err
		}
		s.image = image
	}
	s.openPaths(opts)

	platformName := "platform"
	if s.release <= 8 {
		platformName = "ext"
	}
	s.bootstrap = s.NewLoader("bootstrap", nil, builtIn{s.bootPath})
	s.platform = s.NewLoader(platformName, s.bootstrap, builtIn{s.extPath})
	s.app = s.NewLoader("app", s.platform, builtIn{s.classPath})
	s.base = s.bootstrap.unnamed
	if s.image != nil {
		s.base = s.bootstrap.newModule(baseModule)
		s.base.location = imagePrefix + baseModule
		s.booting.Store(true)
	}
	for i := range s.primitives {
		s.primitives[i] = &Class{
			name: classfile.Type(primitiveDescriptors[i : i+1]).String(), primitive: primitiveDescriptors[i], pkg: "java/lang",
			loader: s.bootstrap, module: s.base, flags: accPublic | accFinal | accAbstract,
		}
	}
	if s.image != nil && !opts.Live {
		s.startupName = s.startupNames()
		if err := s.defineBootLayer(opts); err != nil {
			return nil, errors.Join(err, s.Close())
		}
	} else if !opts.Live && opts.ModulePath+opts.MainModule != "" {
		return nil, errors.Join(errors.New("a module path needs a JDK of release 9 or later"), s.Close())
	}
	return s, nil
}

func (s *System) openPaths(opts Options) {
	pathOptions := classpath.JavaOptions(s.release, opts.Properties)
	pathOptions.FS = opts.FS
	s.bootPath, s.extPath, s.classPath = classpath.NewPath(classpath.Options{Release: s.release, FS: opts.FS}), classpath.NewPath(pathOptions), classpath.NewPath(pathOptions)
	if s.jdk != nil && s.image == nil {
		s.bootPath = s.jdk.BootPath()
		s.extPath.AppendExtDirs(s.jdk.ExtDirs())
	}
	if opts.BootAppend != "" {
		s.bootPath.AppendList(opts.BootAppend)
	}
	if opts.ExtDirs != "" {
		s.extPath.AppendExtDirs(opts.ExtDirs)
	}
	if opts.ClassPath != "" {
		s.classPath.AppendList(opts.ClassPath)
	}
	s.patches = make(map[string]*classpath.Path, len(opts.Patches))
	for module, names := range opts.Patches {
		s.patches[module] = classpath.NewPath(pathOptions)
		for _, name := range names {
			if source, err := classpath.Open(name); err == nil { // the class library reports what is wrong with one
				s.patches[module].Append(source)
			}
		}
	}
}

func inJDKPackage(name string) bool {
	prefixes := []string{"java/", "javax/", "jdk/", "sun/", "com/sun/", "org/w3c/dom/", "org/xml/sax/", "org/ietf/jgss/"}
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// inInternalPackage reports whether a class would be the JDK's, and no part of the API that ct.sym records.
func inInternalPackage(name string) bool {
	return strings.HasPrefix(name, "sun/") || strings.HasPrefix(name, "jdk/internal/") ||
		strings.HasPrefix(name, "com/sun/") && strings.Contains(name, "/internal/")
}

// Close releases the JDK's image and the three built-in paths. Loaded classes stay
// usable. What the policies of other loaders have opened is their owners' to close.
func (s *System) Close() error {
	err := errors.Join(s.bootPath.Close(), s.extPath.Close(), s.classPath.Close(), s.modulePath.Close())
	for _, patch := range s.patches {
		err = errors.Join(err, patch.Close())
	}
	if s.image != nil {
		err = errors.Join(err, s.image.Close())
	}
	return err
}

// Bootstrap returns the loader of the JDK's core, which Java code sees as null.
func (s *System) Bootstrap() *Loader { return s.bootstrap }

// Platform returns the platform loader, called ext in JDK 8.
func (s *System) Platform() *Loader { return s.platform }

// App returns the loader of the class path.
func (s *System) App() *Loader { return s.app }

// BootPath returns the jars and folders of the bootstrap loader. It may be appended to at any time.
func (s *System) BootPath() *classpath.Path { return s.bootPath }

// ExtPath returns the jars of the platform loader. It may be appended to at any time.
func (s *System) ExtPath() *classpath.Path { return s.extPath }

// ClassPath returns the jars and folders of the app loader. It may be appended to at any time.
func (s *System) ClassPath() *classpath.Path { return s.classPath }

// JDK returns Options.JDK.
func (s *System) JDK() *classpath.JDK { return s.jdk }

// Image returns the JDK's image, or nil if it has none.
func (s *System) Image() *classpath.Image { return s.image }

// Property returns one of Options.Properties, for the policies that they steer.
func (s *System) Property(name string) (value string, set bool) {
	value, set = s.properties[name]
	return value, set
}

// Release returns the Java feature release whose rules apply: the JDK's, or the latest if there is none.
func (s *System) Release() int { return s.release }

// Primitive returns the primitive type, or void, with a descriptor such as 'I'. It is nil for any other byte.
func (s *System) Primitive(descriptor byte) *Class {
	if i := strings.IndexByte(primitiveDescriptors, descriptor); i >= 0 {
		return s.primitives[i]
	}
	return nil
}

// Loaders yields the loaders that have not been collected, oldest first.
func (s *System) Loaders() iter.Seq[*Loader] {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Values(s.loaders.live())
}

// Classes yields every class that has not been collected, in no set order, leaving out arrays and primitives.
func (s *System) Classes() iter.Seq[*Class] {
	return func(yield func(*Class) bool) {
		for l := range s.Loaders() {
			for c := range l.Classes() {
				if !yield(c) {
					return
				}
			}
		}
	}
}

// coreClass returns a supertype of arrays. Loader.Load loads them along with any
// array, so only Class.ArrayOf leaves them to be loaded here, with no caller's context.
func (s *System) coreClass(name string) *Class {
	c, _ := s.bootstrap.Load(context.Background(), name)
	if c == nil {
		return s.standIn(name)
	}
	return c
}

// standIn returns the one assumed class of that name.
func (s *System) standIn(name string) *Class {
	c := s.bootstrap.newClass(strings.Clone(name), accPublic)
	c.assumed = true
	if name == objectClass {
		c.inherit(nil, nil)
	} else {
		c.inherit(s.coreClass(objectClass), nil)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.assumed == nil {
		s.assumed = map[string]*Class{}
	}
	s.assumed[c.name] = cmp.Or(s.assumed[name], c)
	return s.assumed[name]
}
