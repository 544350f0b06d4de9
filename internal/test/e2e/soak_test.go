//go:build linux && e2e

package e2e_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

var (
	soakFor  = flag.Duration("soak", 2*time.Minute, "how long TestSpringBootSoak keeps the application busy")
	soakHeap = flag.String("soak-heap", "64m", "its -Xmx")
)

// A level is what a process holds. Its code is the executable memory in use that is no file's.
type level struct{ residentKB, codeKB, descriptors int }

var (
	residentLine = regexp.MustCompile(`VmRSS:\s*(\d+)`)
	codeMapping  = regexp.MustCompile(`(?ms)^\S+ ..x. \S+ \S+ (?:0 *|\d+ +/memfd:[^\n]*)\n.*?^Rss: *(\d+)`)
)

func levelOf(t *testing.T, pid int) level {
	sum := func(file string, numbers *regexp.Regexp) (total int) {
		text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
		require.NoError(t, err)
		for _, match := range numbers.FindAllSubmatch(text, -1) {
			n, _ := strconv.Atoi(string(match[1])) // it is digits
			total += n
		}
		return total
	}
	descriptors, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
	require.NoError(t, err)
	return level{sum("status", residentLine), sum("smaps", codeMapping), len(descriptors)}
}

// browse reads the items that visits have stored, which adds nothing to the database, and returns the number of requests.
func (s *shop) browse(t *testing.T, span time.Duration) int64 {
	var rounds atomic.Int64
	var visitors sync.WaitGroup
	began := time.Now()
	for range clients {
		visitors.Go(func() {
			for ok := true; ok && time.Since(began) < span; {
				n := int(rounds.Add(1))
				id := s.lastID - n%(s.lastID-2)
				ok = assert.Equal(t, fmt.Sprintf(`200 {"id":%d,"name":"thé %d","cents":%d}`, id, id, id*7), s.ask(fmt.Sprint("/items/", id), "")) &&
					assert.Equal(t, "404 ", s.ask(fmt.Sprint("/items/", -n), "")) &&
					assert.Equal(t, fmt.Sprintf("200 Hello, %d!", n), s.ask(fmt.Sprint("/hello?name=", n), ""))
			}
		})
	}
	visitors.Wait()
	require.False(t, t.Failed())
	return 3 * rounds.Load()
}

// The first third of the time is for warming up. The most that the last third holds is compared with that of the second.
func TestSpringBootSoak(t *testing.T) {
	testjdk.Long(t)
	const samples = 21
	out, ended := &transcript{}, make(chan error, 1)
	command := exec.CommandContext(t.Context(), buildGojvm(t), "-Xmx"+*soakHeap, "-XX:+ExitOnOutOfMemoryError", "-jar", testjdk.BootApp(t, testjdk.Boot3, "jar"))
	command.Stdout, command.Stderr = out, out
	require.NoError(t, command.Start())
	go func() { ended <- command.Wait() }()
	defer func() {
		if t.Failed() {
			t.Log(out)
		}
	}()

	s := newShop(out.await(t, readyLine, ended)[1])
	var thirds [3]level
	for i := range samples {
		s.serve(t, 300) // which writes, and closes its connections
		requests := s.browse(t, *soakFor/samples)
		now, most := levelOf(t, command.Process.Pid), &thirds[3*i/samples]
		t.Logf("%d requests, then %+v", requests, now)
		*most = level{max(most.residentKB, now.residentKB), max(most.codeKB, now.codeKB), max(most.descriptors, now.descriptors)}
	}
	assert.LessOrEqual(t, thirds[2].residentKB, thirds[1].residentKB*11/10)
	assert.LessOrEqual(t, thirds[2].codeKB, thirds[1].codeKB*11/10)
	assert.LessOrEqual(t, thirds[2].descriptors, thirds[1].descriptors+clients)

	require.NoError(t, command.Process.Signal(syscall.SIGTERM))
	require.Error(t, <-ended)
	assertStoppedCleanly(t, out)
}
