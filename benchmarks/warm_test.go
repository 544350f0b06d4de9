//go:build e2e && linux

package benchmarks

import (
	"flag"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

var (
	warmFor  = flag.Duration("warm", 15*time.Second, "how long each VM repeats each workload of BenchmarkWarm")
	serveFor = flag.Duration("serve", 90*time.Second, "how long each VM serves requests in BenchmarkRequests")
)

// BenchmarkWarm repeats each workload of testdata/warm in a process of its own, and times the last third.
func BenchmarkWarm(b *testing.B) {
	r := newRace(b)
	var jars []string
	for _, name := range []string{"guava", "jackson-core", "jackson-databind", "jackson-annotations", "h2", "clojure", "js", "eclipse-jdt-core", "asm"} {
		jars = append(jars, debianJars+name+".jar")
	}
	path := strings.Join(jars, ":")
	path += ":" + testjdk.Default(b).CompileDir(b, "testdata/warm", "-cp", path, "-proc:none")
	for _, name := range []string{"Archive", "Asm", "Clojure", "Ecj", "Guava", "H2", "Jackson", "Rhino"} {
		b.Run(name, func(b *testing.B) {
			span := *warmFor
			if name == "Ecj" {
				span *= 3 // HotSpot takes that long over so much code
			}
			run := func(vm, prefix string) (answer string) {
				s := start(b, []string{vm, "-cp", path, "Rounds", name, fmt.Sprint(span.Seconds())}, `first (\d+) warm (\d+) answer (.*)`)
				defer s.stop()
				b.ReportMetric(number(b, s.ready[1]), prefix+"first-ns")
				b.ReportMetric(number(b, s.ready[2]), prefix+"ns/op")
				b.ReportMetric(s.peakBytes(b), prefix+"peak-B")
				return s.ready[3]
			}
			require.Equal(b, run(r.java, "peer-"), run(r.gojvm, ""))
		})
	}
}

// BenchmarkRequests keeps the Spring Boot application busy, and counts its answers in the last third of the time.
func BenchmarkRequests(b *testing.B) {
	r, jar := newRace(b), testjdk.BootApp(b, testjdk.Boot3, "jar")
	inTurn(b, 1, []string{"req/s", "peer-req/s"}, func(contestant int) float64 {
		s := startShop(b, r.command(contestant, []string{"-jar", jar}))
		defer s.stop()
		requestsPerSecond(b, s.ready[1], *serveFor*2/3)
		return requestsPerSecond(b, s.ready[1], *serveFor/3)
	})
}

func requestsPerSecond(b *testing.B, port string, span time.Duration) float64 {
	const clients = 16
	exchanges := [][2]string{
		{"/hello?name=you", "Hello, you!"},
		{"/items/1", `{"id":1,"name":"tea","cents":350}`},
		{"/items", `[{"id":1,"name":"tea","cents":350},{"id":2,"name":"scone","cents":275}]`},
	}
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}}
	defer client.CloseIdleConnections()
	var requests atomic.Int64
	var visitors sync.WaitGroup
	began := time.Now()
	for range clients {
		visitors.Go(func() {
			for time.Since(began) < span {
				exchange := exchanges[int(requests.Add(1))%len(exchanges)]
				if body, err := get(client, "http://127.0.0.1:"+port+exchange[0]); body != exchange[1] {
					b.Errorf("%s gave %q, %v", exchange[0], body, err)
					return
				}
			}
		})
	}
	visitors.Wait()
	return float64(requests.Load()) / time.Since(began).Seconds()
}

func get(client *http.Client, url string) (string, error) {
	response, err := client.Get(url)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}
