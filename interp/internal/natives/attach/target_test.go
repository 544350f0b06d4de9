//go:build linux

package attach

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAgentArgument(t *testing.T) {
	for text, want := range map[string]string{
		"a.jar": "a.jar", "a.jar=x=1": "a.jar=x=1", " a.jar  x=1,y=2 ": "a.jar=x=1,y=2", `"my dir/a.jar" 'x y'`: "my dir/a.jar=x y", `a.jar "open`: "a.jar=open",
	} {
		assert.Equal(t, want, agentArgument(text))
	}
}

func FuzzReadRequest(f *testing.F) {
	for _, seed := range []string{"1\x00load\x00instrument\x00false\x00a.jar=x\x00", "1\x00jcmd\x00\"\x00\x00\x00more", "2\x00", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if q, err := readRequest(strings.NewReader(text)); err == nil {
			assert.True(t, strings.HasPrefix(text, "1\x00"+q.command+"\x00"+strings.Join(q.args[:], "\x00")+"\x00"))
			assert.LessOrEqual(t, len(agentArgument(q.args[0])), len(q.args[0])+1)
		}
	})
}
