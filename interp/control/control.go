// Package control lets "gojvm watch" and "gojvm modules" reach a VM in a Go program.
// docs/watching.md describes them, and the HTTP that they speak.
package control

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/gojvm/gojvm/internal/remote"
	"github.com/gojvm/gojvm/interp"
)

// Listen serves a VM on the Unix socket /tmp/.gojvm_pidPID, which only the same user
// can open. A process can serve one VM at a time. To close the result removes the
// socket, and unloads the modules that were made through it.
func Listen(vm *interp.VM) (io.Closer, error) {
	listener, err := remote.Listen()
	if err != nil {
		return nil, err
	}
	s, routes := &server{vm: vm, listener: listener}, http.NewServeMux()
	routes.HandleFunc("GET /modules", s.list)
	routes.HandleFunc("POST /modules/{action}", s.change)
	routes.HandleFunc("POST /watch", s.watch)
	s.http.Handler = routes
	s.open, s.shut = context.WithCancel(context.Background())
	go s.http.Serve(listener) //nolint:errcheck // it returns only once it is closed
	return s, nil
}

type server struct {
	vm       *interp.VM
	listener net.Listener
	http     http.Server
	open     context.Context
	shut     context.CancelFunc
	serial   atomic.Int64
}

// farewell is how long clients get to read their last events.
const farewell = 500 * time.Millisecond

func (s *server) Close() error {
	s.shut()
	ctx, cancel := context.WithTimeout(context.Background(), farewell)
	defer cancel()
	_ = s.http.Shutdown(ctx) // those who are late are cut off next
	_ = s.listener.Close()   // in case Serve has yet to start
	return s.http.Close()
}

func describe(namespace interp.Namespace, m *interp.Module) remote.Module {
	described := remote.Module{Namespace: namespace.Name(), Name: m.Name(), State: m.State().String(), Watches: []remote.Watch{}}
	for _, w := range m.Watches() {
		described.Watches = append(described.Watches, remote.Watch{Pattern: w.Pattern(), Methods: len(w.Methods())})
	}
	return described
}

func reply(w http.ResponseWriter, modules []remote.Module) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(modules) // it fails only if the client has gone
}

func (s *server) list(w http.ResponseWriter, _ *http.Request) {
	modules := []remote.Module{}
	for _, namespace := range s.vm.Namespaces() {
		for _, m := range namespace.Modules() {
			modules = append(modules, describe(namespace, m))
		}
	}
	reply(w, modules)
}

func (s *server) change(w http.ResponseWriter, r *http.Request) {
	change := map[string]func(*interp.Module) error{
		"activate": (*interp.Module).Activate,
		"freeze":   (*interp.Module).Freeze,
		"unload":   func(m *interp.Module) error { m.Unload(); return nil },
	}[r.PathValue("action")]
	if change == nil {
		http.Error(w, "use activate, freeze or unload", http.StatusNotFound)
		return
	}
	namespace, name := s.vm.Namespace(cmp.Or(r.FormValue("namespace"), remote.DefaultNamespace)), r.FormValue("name")
	var changed []remote.Module
	for _, m := range namespace.Modules() {
		if (name == "" || name == m.Name()) && change(m) == nil {
			changed = append(changed, describe(namespace, m))
		}
	}
	if len(changed) == 0 {
		http.Error(w, fmt.Sprintf("there is no module %s/%s", namespace.Name(), cmp.Or(name, "*")), http.StatusNotFound)
		return
	}
	reply(w, changed)
}

const maxRequest = 1 << 20

func (s *server) watch(w http.ResponseWriter, r *http.Request) {
	var request remote.Request
	body := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest))
	body.DisallowUnknownFields()
	err := body.Decode(&request)
	if err == nil {
		_, err = io.Copy(io.Discard, r.Body) // only then does net/http look out for the client's end
	}
	if err = cmp.Or(err, request.Check()); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	namespace := s.vm.Namespace(cmp.Or(request.Namespace, remote.DefaultNamespace))
	module, err := s.load(namespace, request.Name)
	if err != nil {
		http.Error(w, err.Error(), http.StatusConflict)
		return
	}
	defer module.Unload()
	defer context.AfterFunc(s.open, module.Unload)() // even while a write is blocked

	t, err := startTrace(r.Context(), s.vm, module, request)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/x-ndjson")
	t.stream(r.Context(), s.open, w, describe(namespace, module))
}

func (s *server) load(namespace interp.Namespace, name string) (*interp.Module, error) {
	if name != "" {
		return namespace.Load(name)
	}
	for {
		if m, err := namespace.Load(fmt.Sprint("watch-", s.serial.Add(1))); !errors.Is(err, interp.ErrModuleExists) {
			return m, err
		}
	}
}
