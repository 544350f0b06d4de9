package interp

// An Invocation is one run of a watched method, as one watch sees it. All its
// events get the same Invocation, which is for use inside the listeners only.
// To assign to a field other than Data changes nothing in Java.
type Invocation struct {
	// Class declares the method.
	Class              *Class
	Method, Descriptor string
	// Thread is the name of the thread.
	Thread string
	// Receiver is null if the method is static.
	Receiver Value
	// Args are those that the method began with, less the receiver.
	Args []Value

	// Result is set for Return.
	Result Value
	// Exception is set for Throws and CallThrows.
	Exception *Exception
	// Line is the latest source line, if the watch has a Line listener.
	Line int
	// Callee is set for the events of a call.
	Callee Callee

	// Data is the listeners' own, to carry something from one event to the next.
	Data any

	watch   *Watch
	changes changes
}

// A Callee is a method as a call names it. What runs may be inherited, or override it.
type Callee struct{ Class, Method, Descriptor string }

// changes are what a listener has asked for. They are made when it returns without a fault.
type changes struct {
	args    map[int]any
	ends    bool
	result  any
	throws  bool
	failure error
}

// SetArg replaces argument i, counting from zero, as the Before listener returns.
func (call *Invocation) SetArg(i int, x any) {
	if call.changes.args == nil {
		call.changes.args = map[int]any{}
	}
	call.changes.args[i] = x
}

// Return makes the method return x, which is nil if it is void. In Before that
// skips the method's body, and in Return or Throws it replaces the outcome.
// A constructor or static initializer cannot be made to return.
func (call *Invocation) Return(x any) {
	call.changes = changes{args: call.changes.args, ends: true, result: x}
}

// Throw is like Return, but makes the method throw: an [*Exception] as it is,
// and another error as a RuntimeException.
func (call *Invocation) Throw(err error) {
	call.changes = changes{args: call.changes.args, ends: true, throws: true, failure: err}
}

// String names the method, as in "shop.Items.add".
func (call *Invocation) String() string { return call.Class.String() + "." + call.Method }
