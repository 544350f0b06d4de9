package jit

import "sync"

// A queue holds the jobs that wait for the background goroutine, which runs only while there are any.
type queue struct {
	mu      sync.Mutex
	waiting map[job]int // how often each has been asked for
	current job
	running bool
	worker  sync.WaitGroup
}

// request has a job done, now if the options say so.
func (c *Compiler) request(j job) {
	if c.Eager || c.Calls > 0 {
		c.compile(j)
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if j == c.current || c.closed.Load() {
		return
	}
	if c.waiting == nil {
		c.waiting = map[job]int{}
	}
	if c.waiting[j]++; !c.running {
		c.running = true
		c.worker.Go(func() {
			for j, ok := c.next(); ok; j, ok = c.next() {
				c.compile(j)
			}
		})
	}
}

// next takes the job that has been asked for most often.
func (q *queue) next() (job, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	most := 0
	q.current = job{}
	for j, requests := range q.waiting {
		if requests > most {
			q.current, most = j, requests
		}
	}
	delete(q.waiting, q.current)
	q.running = most > 0
	return q.current, q.running
}

func (q *queue) stop() {
	q.mu.Lock()
	clear(q.waiting)
	q.mu.Unlock()
	q.worker.Wait()
}
