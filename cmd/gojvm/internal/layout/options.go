package layout

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/springboot"
)

// Options are the LAYOUT options of the command line.
type Options struct {
	JavaHome   string
	ClassPath  string
	Jar        string // a jar, or a Spring Boot jar, war or directory
	ExtDirs    string
	BootAppend string
	Release    int // to check against by the JDK's ct.sym, or 0 for the JDK itself
	Preview    bool
	Modules
	Main       string            // the main class, with dots, if the command line names it
	Properties map[string]string // given with -D

	Webapp   string
	Common   string
	Delegate bool

	Bundles        string
	From           string
	BootDelegation string

	Sandbox       string
	SandboxModule string
	Routes        []string // besides JVM-Sandbox's own

	// AssumeMissing is that of loader.Options.
	AssumeMissing func(name string) bool
	// Running says that a program is to be run. A Spring Boot archive that has
	// its launcher is then left to that, as java leaves it.
	Running bool
	// JarIsOnPath says that Jar is no file of the host's, but the first source of the system's class path.
	JarIsOnPath bool
	// Reload watches the web application; see Layout.NextReload.
	Reload bool
	// Waiting is told why changed files cannot be reloaded yet.
	Waiting func(error)

	firstIsOwn bool // Infer has put the application at the start of ClassPath
}

// Empty reports whether the options name no application.
func (o *Options) Empty() bool {
	return cmp.Or(o.ClassPath, o.Jar, o.Webapp, o.Bundles, o.Sandbox, o.ModulePath, o.MainModule) == ""
}

// Check reports options that contradict or need each other.
func (o *Options) Check() error {
	for _, rule := range []struct {
		broken  bool
		message string
	}{
		{o.Jar != "" && o.Webapp != "", "-jar and --webapp are two layouts; give one"},
		{o.Jar != "" && o.Bundles != "", "-jar and --bundles are two layouts; give one"},
		{o.Webapp != "" && o.Bundles != "", "--webapp and --bundles are two layouts; give one"},
		{o.Jar != "" && o.MainModule != "", "-jar and -m each name the program; give one"},
		{o.Common != "" && o.Webapp == "", "--common needs --webapp"},
		{o.Delegate && o.Webapp == "", "--delegate needs --webapp"},
		{o.Reload && o.Webapp == "", "--reload needs --webapp"},
		{o.Reload && o.Sandbox != "", "--reload cannot be used with --sandbox"},
		{o.From != "" && o.Bundles == "", "--from needs --bundles"},
		{o.BootDelegation != "" && o.Bundles == "", "--boot-delegation needs --bundles"},
		{o.SandboxModule != "" && o.Sandbox == "", "--sandbox-module needs --sandbox"},
		{len(o.Routes) > 0 && o.SandboxModule == "", "--route needs --sandbox-module"},
	} {
		if rule.broken {
			return errors.New(rule.message)
		}
	}
	return nil
}

// AppClassPath returns the class path of the app loader, which is java.class.path.
// Only a plain class path defaults to CLASSPATH and then the working directory.
func (o *Options) AppClassPath() string {
	if o.Empty() {
		return cmp.Or(os.Getenv("CLASSPATH"), ".")
	}
	return cmp.Or(o.Jar, o.ClassPath)
}

// AllExtDirs returns the folders of --ext-dirs and -Djava.ext.dirs.
func (o *Options) AllExtDirs() string {
	dirs := append(filepath.SplitList(o.ExtDirs), filepath.SplitList(o.Properties["java.ext.dirs"])...)
	return strings.Join(dirs, string(os.PathListSeparator))
}

// SystemOptions returns the paths for the system that [Build] is to be given. The caller adds the JDK.
func (o *Options) SystemOptions() loader.Options {
	opts := loader.Options{ExtDirs: o.AllExtDirs(), BootAppend: o.BootAppend, Preview: o.Preview, Properties: o.Properties, AssumeMissing: o.AssumeMissing}
	o.Configure(&opts)
	if o.MainModule == "" && o.AddModules == nil && o.ModulePath != "" && cmp.Or(o.ClassPath, o.Jar, o.Webapp, o.Bundles) == "" {
		opts.AddModules = []string{"ALL-MODULE-PATH"} // java would have nothing to run
	}
	if o.Jar == "" { // which Build adds, since its name is not a list
		opts.ClassPath = o.AppClassPath()
	}
	return opts
}

// LeavesToContainer reports whether a class is one that a servlet container would supply, where the options name none.
func (o *Options) LeavesToContainer(name string) bool {
	return o.Webapp != "" && o.Common == "" && containerAPI().MatchString(name) && !strings.Contains(name, "/jsp/jstl/")
}

var containerAPI = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(jakarta|javax)/(annotation|el|servlet|websocket|security/auth/message)/`)
})

// IsApplication reports whether a bare argument names an application, as
// opposed to a class or resource.
func IsApplication(arg string) bool {
	switch strings.ToLower(filepath.Ext(arg)) {
	case ".jar", ".war", ".jmod":
		return true
	}
	for _, marker := range []string{"WEB-INF", "BOOT-INF", quarkusLauncher} {
		if _, err := os.Stat(filepath.Join(arg, marker)); err == nil {
			return true
		}
	}
	return false
}

// Infer sets the option that fits a bare jar, war or directory. A Spring Boot
// war is taken to be run by its launcher, unless Tomcat's options are given.
func (o *Options) Infer(application string) error {
	if cmp.Or(o.Jar, o.Webapp, o.Bundles) != "" {
		return errors.New(application + " is one application too many: the options already name one")
	}
	if filepath.Ext(application) == ".jmod" {
		o.ModulePath = strings.TrimSuffix(application+string(os.PathListSeparator)+o.ModulePath, string(os.PathListSeparator))
		_, err := os.Stat(application)
		return err
	}
	if launcher := filepath.Join(application, quarkusLauncher); isFile(launcher) {
		application = launcher
	}
	root, err := classpath.Open(application)
	if err != nil {
		return err
	}
	defer root.Close()
	_, webErr := root.Sub("WEB-INF")
	boot := springboot.Detect(root)
	switch {
	case webErr == nil && (!boot || o.Common != "" || o.Delegate):
		o.Webapp = application
	case boot || root.Kind() == classpath.Jar && o.ClassPath == "":
		o.Jar = application
	case o.ClassPath == "":
		o.ClassPath = application
	default:
		o.ClassPath, o.firstIsOwn = application+string(os.PathListSeparator)+o.ClassPath, true
	}
	return nil
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && !info.IsDir()
}
