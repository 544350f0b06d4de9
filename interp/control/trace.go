package control

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/remote"
	"github.com/gojvm/gojvm/interp"
)

const (
	// queueLength is how many events may wait for the client. The program never does.
	queueLength = 1024
	// maxFaults is how many different faults are reported.
	maxFaults = 20
)

// A trace is the watch that one request has asked for.
type trace struct {
	remote.Request
	module *interp.Module
	values formatter

	events          chan remote.Event
	dropped         atomic.Int64
	claimed, ending atomic.Int64  // of the Count calls
	complete        chan struct{} // closed when all these have been queued

	mu     sync.Mutex
	faults []string
}

// A record is what is known of an invocation that has begun.
type record struct {
	remote.Call
	callee      *remote.Callee
	calleeBegan time.Time
}

func startTrace(ctx context.Context, vm *interp.VM, module *interp.Module, request remote.Request) (*trace, error) {
	t := &trace{Request: request, module: module, events: make(chan remote.Event, queueLength), complete: make(chan struct{})}
	var err error
	if t.values, err = newFormatter(ctx, vm, !request.NoToString); err != nil {
		return nil, err
	}
	advice := interp.Advice{Before: t.begin, Return: t.end, Throws: t.end, Fault: t.fault}
	if t.Calls {
		advice.Line = func(context.Context, *interp.Invocation) error { return nil } // so that lines are counted
		advice.CallBefore, advice.CallReturn, advice.CallThrows = beginCallee, endCallee, endCallee
	}
	if _, err := module.Watch(t.Pattern, advice); err != nil {
		return nil, err
	}
	return t, module.Activate()
}

// claim takes one of the Count calls. A watch that injects must do so
// as a call begins, and any other does as it ends, when its duration is known.
func (t *trace) claim() bool { return t.Count == 0 || t.claimed.Add(1) <= t.Count }

func (t *trace) begin(ctx context.Context, call *interp.Invocation) error {
	if t.Injects() && !t.claim() {
		return nil
	}
	if len(t.events) == queueLength && t.Count == 0 && t.SlowerThan == 0 {
		t.dropped.Add(1) // before it has cost anything
		return t.inject(ctx, call)
	}
	r := &record{Call: remote.Call{
		Thread: call.Thread, Class: call.Class.String(), Method: call.Method, Descriptor: call.Descriptor, Args: []remote.Value{},
	}}
	for param := range classfile.ParamTypes(call.Descriptor) { // now, before the method changes them
		r.Args = append(r.Args, t.values.format(ctx, call.Args[len(r.Args)], param))
	}
	call.Data, r.Time = r, time.Now()
	return t.inject(ctx, call)
}

func (t *trace) end(ctx context.Context, call *interp.Invocation) error {
	r, recorded := call.Data.(*record)
	if !recorded {
		return nil
	}
	if r.Duration = time.Since(r.Time); r.Duration < t.SlowerThan || !t.Injects() && !t.claim() {
		return nil
	}
	if e, result := call.Exception, classfile.ReturnType(call.Descriptor); e != nil {
		r.Exception = &remote.Exception{Class: e.Class, Message: shorten(e.Message)}
	} else if result != "V" {
		r.Result = new(t.values.format(ctx, call.Result, result))
	}
	t.send(remote.Event{Call: &r.Call})
	if t.ending.Add(1) == t.Count {
		close(t.complete)
	}
	return nil
}

func beginCallee(_ context.Context, call *interp.Invocation) error {
	r, recorded := call.Data.(*record)
	if !recorded {
		return nil
	}
	i := slices.IndexFunc(r.Calls, func(c *remote.Callee) bool {
		return c.Line == call.Line && c.Method == call.Callee.Method && c.Class == call.Callee.Class
	})
	if i < 0 {
		i, r.Calls = len(r.Calls), append(r.Calls, &remote.Callee{Line: call.Line, Class: call.Callee.Class, Method: call.Callee.Method})
	}
	r.callee, r.calleeBegan = r.Calls[i], time.Now()
	return nil
}

func endCallee(_ context.Context, call *interp.Invocation) error {
	if r, recorded := call.Data.(*record); recorded && r.callee != nil {
		r.callee.Count++
		r.callee.Duration += time.Since(r.calleeBegan)
		if call.Exception != nil {
			r.callee.Threw++
		}
		r.callee = nil
	}
	return nil
}

func (t *trace) fault(err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if text := shorten(err.Error()); len(t.faults) < maxFaults && !slices.Contains(t.faults, text) {
		t.faults = append(t.faults, text)
		t.send(remote.Event{Fault: text})
	}
}

func (t *trace) send(event remote.Event) {
	select {
	case t.events <- event:
	default:
		t.dropped.Add(1)
	}
}

// stream writes the events until the trace or the client ends. A write that fails also ends ctx.
func (t *trace) stream(ctx, serving context.Context, w http.ResponseWriter, started remote.Module) {
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	writeQueue := func() {
		for range len(t.events) {
			_ = out.Encode(<-t.events)
		}
		if n := t.dropped.Swap(0); n > 0 {
			_ = out.Encode(remote.Event{Dropped: n})
		}
	}
	_ = out.Encode(remote.Event{Started: &started})
	var ended string
	for ended == "" {
		writeQueue()
		_ = http.NewResponseController(w).Flush()
		select {
		case <-ctx.Done():
			return
		case event := <-t.events:
			_ = out.Encode(event)
		case <-t.complete:
			ended = "the count is reached"
		case <-t.module.Done():
			if ended = "the module is unloaded"; serving.Err() != nil {
				ended = "the process has ended, or closed its socket"
			}
		}
	}
	t.module.Unload() // a client that has read the last line may count on it
	writeQueue()
	_ = out.Encode(remote.Event{Ended: ended})
}
