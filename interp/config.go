package interp

import (
	"io"
	"io/fs"
	"os"

	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/loader"
)

// Config describes a VM. The zero value runs on the JDK that JAVA_HOME or PATH
// names, with an empty class path and no standard streams.
type Config struct {
	// JavaHome is the JDK whose class library is used: release 17, 21 or 25.
	JavaHome string
	// ClassPath is a list as for "java -cp".
	ClassPath string
	// FS, if not nil, is where relative names in JavaHome, ClassPath and Modules.Path
	// are looked up. Absolute names are still the host's. Java code can read all of FS.
	FS fs.FS
	// BootClassPath is searched after the JDK by the bootstrap loader, as with -Xbootclasspath/a.
	BootClassPath string
	// ExtDirs lists folders whose jars are added to the platform loader.
	ExtDirs string
	// Modules holds the module system's options.
	Modules Modules
	// Preview enables the JDK's preview features.
	Preview bool
	// Agents are Java agents, each "JAR" or "JAR=OPTIONS" as for -javaagent. The jars
	// are the host's, whatever FS is. New calls their premain methods, in order.
	Agents []string

	// Properties are system properties, as set with -D.
	Properties map[string]string
	// Assertions are the -ea and -da options, in order.
	Assertions []Assertion
	// SystemAssertions is -esa.
	SystemAssertions bool
	// InputArguments is what RuntimeMXBean reports as the VM's options.
	// Of them, -XX:MaxRAMPercentage, -XX:+ExitOnOutOfMemoryError and its relatives take effect.
	InputArguments []string

	// MaxHeap is -Xmx, in bytes. It bounds the live heap of the whole process,
	// which Go cannot divide among VMs. The default is a quarter of the machine's or container's memory.
	MaxHeap int64
	// StackSize is -Xss, in bytes. The default is 1 MB, which holds at least as many frames as on HotSpot.
	// It limits the depth of calls: to go deeper is a StackOverflowError.
	StackSize int64
	// Compiler says whether and when Java is compiled to machine code.
	Compiler Compiler
	// Limits bound threads and allocation.
	Limits Limits
	// Permissions, if not nil, confine the VM's use of files, the network and processes.
	Permissions *Permissions
	// JNI, if not nil, lets Java code load native libraries, which can crash the process.
	// Its one value is that of jni.Support, in package interp/jni.
	JNI JNI

	// Natives holds Go functions that serve as native methods, by a name such as
	// "a.B.run", to which a descriptor may be added as for [Class.Method].
	//
	// A function takes the method's arguments, after the receiver if there is one, as
	// any types that [As] allows. It returns the result, if any. It may also take a
	// context.Context first, and return an error last.
	//
	// Calls into the VM with that context run on the calling Java thread. It is done
	// when the function returns, when the call from Go is cancelled, or the VM ends.
	// An [*Exception] is thrown as it is; another error or a panic as a RuntimeException.
	Natives map[string]any

	// The standard streams. Nil reads nothing, or discards what is written.
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	// CPUProfile, if not nil, gets a profile of the Java methods for "go tool pprof".
	// It is written by Run, Wait or Close, whichever first finds that the VM has ended.
	CPUProfile io.Writer
	// ClassLoaded, if not nil, is told of each class, from any goroutine.
	ClassLoaded func(*loader.Class)
	// Booted, if not nil, is given the VM before its Agents start, so that other
	// goroutines can serve it, with signals for one, while those run. It must not block.
	Booted func(*VM)
	// Signals, if not nil, lets Java code handle signals. It is told what the
	// program wants done with one, and passes those to be handled to VM.Signal.
	Signals func(os.Signal, SignalAction)
}

// JNI is the means to run C code. Only package interp/jni can implement it.
type JNI interface{ Register(*machine.Registry) }

// Limits bound what a VM's Java code may use. To pass one is an OutOfMemoryError. Zero is no limit.
type Limits struct {
	// Threads bounds the live threads that Java code has started. Those that serve
	// calls from Go, and those that the JDK starts at boot, do not count.
	Threads int
	// LargestAllocation bounds the bytes of one array, object or direct buffer.
	LargestAllocation int64
	// AllocationPerCall bounds the bytes, garbage included, that one call from Go
	// allocates on its own thread. Calls that it leads to through Go functions share them.
	AllocationPerCall int64
}

// Modules holds the options of Java's module system, each element as its java option takes it.
// It has nothing to do with a [Module], which holds watches.
type Modules struct {
	Path, UpgradePath string
	// Main is the module of the main class, as given to -m.
	Main string

	Add, Limit, EnableNativeAccess []string
	AddOpens, AddExports, AddReads []string
}

// An Assertion enables or disables assertions in a class, such as "a.B", or a
// package and those beneath it, such as "a...". An empty scope is all but the JDK's core.
type Assertion struct {
	Scope   string
	Enabled bool
}

// A SignalAction is what a program wants done with a signal.
type SignalAction int

// The actions.
const (
	SignalDefault SignalAction = iota
	SignalIgnore
	SignalHandle
)
