package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// patience is how long a process may take to open its socket, and then to answer.
const patience = 10 * time.Second

// A Client controls the process with this ID.
type Client struct{ PID int }

// Modules lists the modules of every namespace.
func (c Client) Modules(ctx context.Context) ([]Module, error) {
	return c.modules(ctx, http.MethodGet, "/modules")
}

// Change makes a module "activate", "freeze" or "unload", and returns it. An empty name is the whole namespace.
func (c Client) Change(ctx context.Context, action, namespace, name string) ([]Module, error) {
	return c.modules(ctx, http.MethodPost, "/modules/"+action+"?"+url.Values{"namespace": {namespace}, "name": {name}}.Encode())
}

func (c Client) modules(ctx context.Context, method, path string) (modules []Module, err error) {
	body, err := c.send(ctx, method, path, nil)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	err = json.NewDecoder(body).Decode(&modules)
	return modules, err
}

// Watch hands over events until the watch ends, ctx is done, or handle fails.
func (c Client) Watch(ctx context.Context, request Request, handle func(Event) error) error {
	text, _ := json.Marshal(request) // it has only strings and numbers
	body, err := c.send(ctx, http.MethodPost, "/watch", text)
	if err != nil {
		return err
	}
	defer body.Close()
	events := json.NewDecoder(body)
	events.UseNumber() // a long does not fit a float64
	for {
		var event Event
		if err := events.Decode(&event); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			return fmt.Errorf("lost process %d: %w", c.PID, err)
		}
		if err := handle(event); err != nil || event.Ended != "" {
			return err
		}
	}
}

func (c Client) send(ctx context.Context, method, path string, body []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://gojvm"+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	transport := &http.Transport{
		DialContext:       func(ctx context.Context, _, _ string) (net.Conn, error) { return dial(ctx, c.PID) },
		DisableKeepAlives: true, ResponseHeaderTimeout: patience,
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return nil, fmt.Errorf("process %d: %w", c.PID, err)
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	defer response.Body.Close()
	refusal, _ := io.ReadAll(io.LimitReader(response.Body, 8<<10)) // a part says enough
	return nil, errors.New(strings.TrimSpace(string(refusal)))
}
