package machine

// A Release is the feature release of the class library. Its methods are the one
// place that says how the supported releases differ, beyond the names and
// descriptors of natives, which are bound under every spelling.
type Release int

// HasVirtualThreads also means that Thread keeps its status, priority and daemon
// flag in a holder, and that initPhase1 starts the reference threads.
func (r Release) HasVirtualThreads() bool { return r >= 21 }

// PassesPoolIndexToLinker says whether MethodHandleNatives.linkCallSite and
// linkDynamicConstant take a constant pool index.
func (r Release) PassesPoolIndexToLinker() bool { return r < 21 }

// ReflectsThroughHandles says whether core reflection is built on method handles,
// and so expects the VM to have initialized MethodHandleNatives at boot.
func (r Release) ReflectsThroughHandles() bool { return r >= 21 }

// HasInstanceMain says whether a main method may be an instance's, or take no arguments.
func (r Release) HasInstanceMain(preview bool) bool { return r >= 25 || r >= 21 && preview }

// NamesFailedStepOfSpawn says whether the error of a process that cannot start begins "Exec failed".
func (r Release) NamesFailedStepOfSpawn() bool { return r >= 21 }

// WarnsOfAttachedAgents says whether InstrumentationImpl is told to warn of an agent that no option has allowed.
func (r Release) WarnsOfAttachedAgents() bool { return r >= 21 }

// KeepsFirstBasis says whether, once a class has been retransformed, each later retransformation
// starts from the same bytes, even if the class has been redefined since.
func (r Release) KeepsFirstBasis() bool { return r < 21 }

// ClassFileVersion is the newest major version that the release accepts.
func (r Release) ClassFileVersion() int { return int(r) + 44 }

// FirstThreadID is the first id that the library may give a new thread. Lower ones are the main thread's.
func (r Release) FirstThreadID() uint64 {
	if r >= 25 {
		return 4
	}
	return 2
}

// SourceLauncher is the module and class that compile and run a source file.
func (r Release) SourceLauncher() string {
	if r >= 22 {
		return "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher"
	}
	return "jdk.compiler/com.sun.tools.javac.launcher.Main"
}

// NumbersLambdas says whether the name of a lambda's class has a serial number.
func (r Release) NumbersLambdas() bool { return r < 21 }

// CountsWalkedFrames says whether StackWalker's natives take the size of the buffer
// and return a number of frames, rather than take a number and return an index.
func (r Release) CountsWalkedFrames() bool { return r >= 25 }

// ExpandsPIDInDumpPath says whether "%p" in -XX:HeapDumpPath stands for the process ID.
func (r Release) ExpandsPIDInDumpPath() bool { return r >= 25 }
