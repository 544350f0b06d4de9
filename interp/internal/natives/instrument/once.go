package instrument

import (
	"bytes"
	"context"
	"sync"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/loader"
)

// Loaders written in Go let threads race to define a class, where the JDK's hold a
// lock. So that agents are offered the class once all the same, the racers share an outcome.

// outcomes are those of a loader's classes that are not yet defined, by outcomeKey.
type outcomes struct{ sync.Map }

type outcomeKey struct {
	pass
	name string
}

type outcome struct {
	lock          *heap.Object
	by            *machine.Thread // if it asks again, the definition has failed and is being retried
	given, result []byte
}

// runOnce is run, for a class that other threads may be loading too.
func (p pass) runOnce(t *machine.Thread, o offer, data []byte) (result []byte, err error) {
	known, key := machine.LoaderData[outcomes](o.loader), outcomeKey{p, o.name}
	value, _ := known.LoadOrStore(key, &outcome{lock: t.VM().ObjectClass().Allocate()})
	if o.loader.Loaded(o.name) != nil { // the race is lost
		known.Delete(key)
		return nil, nil
	}
	shared := value.(*outcome)
	err = t.Synchronized(shared.lock, func() error {
		if shared.by != nil && shared.by != t && bytes.Equal(shared.given, data) {
			result = shared.result
		} else if result, err = p.run(t, o, data); err == nil {
			shared.by, shared.given, shared.result = t, data, result
		}
		return err
	})
	return result, err
}

func forgetOutcomes(_ context.Context, vm *machine.VM, c *loader.Class) {
	if agentsOf(vm) == nil {
		return
	}
	for p := range passes {
		machine.LoaderData[outcomes](c.Loader()).Delete(outcomeKey{p, c.Name()})
	}
}
