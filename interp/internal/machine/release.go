package machine

// A Release is the feature release of the class library. Its methods are the one
// place that says how the supported releases differ, beyond the names and
// descriptors of natives, which are bound under every spelling.
type Release int

// Supported reports whether programs can run on this release.
func (r Release) Supported() bool { return r == 17 || r == 21 || r == 25 }

// HasVirtualThreads also means that Thread keeps its status, priority and daemon
// flag in a holder, and that initPhase1 starts the reference threads.
func (r Release) HasVirtualThreads() bool { return r >= 21 }

// PassesPoolIndexToLinker says whether MethodHandleNatives.linkCallSite and
// linkDynamicConstant take a constant pool index.
func (r Release) PassesPoolIndexToLinker() bool { return r < 21 }

// HasInstanceMain says whether a main method may be an instance's, or take no arguments.
func (r Release) HasInstanceMain(preview bool) bool { return r >= 25 || r >= 21 && preview }

// ClassFileVersion is the newest major version that the release accepts.
func (r Release) ClassFileVersion() int { return int(r) + 44 }
