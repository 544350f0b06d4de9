// Package remote holds the messages of a process's control socket, and a client
// for it. Package interp/control is the server. docs/watching.md has the protocol.
package remote

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// DefaultNamespace stands for an empty one.
const DefaultNamespace = "default"

// SocketPath is where a process listens. It ignores TMPDIR, on which two processes may disagree.
func SocketPath(pid int) string { return fmt.Sprintf("/tmp/.gojvm_pid%d", pid) }

// A Request asks for a module with one watch, which lasts as long as the response.
type Request struct {
	Pattern   string `json:"pattern"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name,omitempty"`

	Count      int64         `json:"count,omitempty"`
	SlowerThan time.Duration `json:"slowerThanNanos,omitempty"`
	Calls      bool          `json:"calls,omitempty"`
	NoToString bool          `json:"noToString,omitempty"`

	Delay  time.Duration `json:"delayNanos,omitempty"`
	Throw  *string       `json:"throw,omitempty"` // CLASS[: MESSAGE]
	Return *string       `json:"return,omitempty"`
}

// Injects reports whether the watch changes what the program does.
func (r *Request) Injects() bool { return r.Delay > 0 || r.Throw != nil || r.Return != nil }

// Check refuses options that make no sense. It leaves the pattern to the server.
func (r *Request) Check() error {
	switch {
	case r.Count < 0 || r.SlowerThan < 0 || r.Delay < 0:
		return errors.New("a count or a duration must not be negative")
	case r.Throw != nil && r.Return != nil:
		return errors.New("a call cannot both throw and return")
	case r.Throw != nil && strings.TrimSpace(strings.Split(*r.Throw, ":")[0]) == "":
		return errors.New("name the class to throw, as in 'java.io.IOException: disk full'")
	case r.SlowerThan > 0 && r.Injects():
		return errors.New("a watch that injects reports every call, and cannot be limited to slow ones")
	case strings.Contains(r.Namespace, "/"):
		return errors.New("a namespace must not have a slash in its name")
	}
	return nil
}

// An Event is a line of the response to a Request. One field is set.
type Event struct {
	Started *Module `json:"started,omitempty"`
	Call    *Call   `json:"call,omitempty"`
	// Dropped counts the calls that were left out because the client was too slow.
	Dropped int64  `json:"dropped,omitempty"`
	Fault   string `json:"fault,omitempty"`
	// Ended says why the response ends.
	Ended string `json:"ended,omitempty"`
}

// A Call is an invocation that has ended.
type Call struct {
	Time       time.Time     `json:"time"`
	Thread     string        `json:"thread"`
	Class      string        `json:"class"`
	Method     string        `json:"method"`
	Descriptor string        `json:"descriptor"`
	Args       []Value       `json:"args"`
	Result     *Value        `json:"result,omitempty"`
	Exception  *Exception    `json:"exception,omitempty"`
	Duration   time.Duration `json:"nanos"`
	Calls      []*Callee     `json:"calls,omitempty"`
}

// A Value is a Java value. What JSON has no type for is given as text.
type Value struct {
	Type  string `json:"type"`
	Value any    `json:"value"`
}

// An Exception is what a call threw.
type Exception struct {
	Class   string `json:"class"`
	Message string `json:"message"`
}

// A Callee sums up an invocation's calls of one method from one line.
type Callee struct {
	Line     int           `json:"line"`
	Class    string        `json:"class"`
	Method   string        `json:"method"`
	Count    int           `json:"count"`
	Threw    int           `json:"threw"`
	Duration time.Duration `json:"nanos"`
}

// A Module describes an interp.Module.
type Module struct {
	Namespace string  `json:"namespace"`
	Name      string  `json:"name"`
	State     string  `json:"state"`
	Watches   []Watch `json:"watches"`
}

// A Watch is a pattern, with how many loaded methods it selects.
type Watch struct {
	Pattern string `json:"pattern"`
	Methods int    `json:"methods"`
}
