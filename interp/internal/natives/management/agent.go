//go:build linux

package management

import (
	"os"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// AgentModule is the module that must be in the boot layer if WantsAgent.
const AgentModule = "jdk.management.agent"

// WantsAgent reports whether the system properties ask for a JMX port.
func WantsAgent(properties map[string]string) bool {
	return properties["com.sun.management.jmxremote.port"] != ""
}

// StartAgent opens the JMX port, if one is wanted. It leaves out the agent's local
// connector, which tools could find only in a file of HotSpot's counters.
func StartAgent(t *machine.Thread) (err error) {
	if vm := t.VM(); WantsAgent(vm.Options.Properties) {
		_, err = t.CallStatic("jdk/internal/agent/Agent", "startRemoteManagementAgent", "(Ljava/lang/String;)V", heap.Ref(vm.NewString("")))
	}
	return err
}

// isAccessUserOnly says whether only its owner can read and write a file of passwords.
func isAccessUserOnly(t *machine.Thread, a machine.Args) (heap.Value, error) {
	info, err := os.Stat(t.VM().GoString(a.Ref(0)))
	if err != nil {
		return machine.Void(t.Throw("java/io/IOException", err.Error()))
	}
	return heap.Bool(info.Mode()&0o066 == 0), nil
}
