package emulator

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/moby/moby/client"
	"github.com/testcontainers/testcontainers-go"
	tclog "github.com/testcontainers/testcontainers-go/log"
)

const (
	connectTimeout = 15 * time.Second
	reaperSwitch   = "TESTCONTAINERS_RYUK_DISABLED"
)

// UnavailableError says, in one line, why Docker or the image cannot be had.
// Nothing has been started, so the caller may fall back to the model.
type UnavailableError struct {
	Reason string
}

func (e *UnavailableError) Error() string { return e.Reason }

func unavailable(format string, args ...any) error {
	return &UnavailableError{Reason: oneLine(fmt.Sprintf(format, args...))}
}

var silenceLibrary = sync.OnceFunc(func() { tclog.SetDefault(tclog.NewNoopLogger()) })

// configureLibrary must come before any other use of testcontainers, which reads its settings once.
func configureLibrary(pull PullPolicy) error {
	silenceLibrary()
	// The library would pull its reaper whatever the policy, and only this variable stops it.
	if pull == PullNever && os.Getenv(reaperSwitch) == "" {
		return os.Setenv(reaperSwitch, "true")
	}
	return nil
}

// connect returns a client of the engine that testcontainers will use.
func connect(ctx context.Context) (*client.Client, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	// The library passes over a dead DOCKER_HOST, and would use an engine that the user did not name.
	if host := os.Getenv(client.EnvOverrideHost); host != "" {
		if err := pingNamedHost(ctx); err != nil {
			return nil, unavailable("Docker does not answer at DOCKER_HOST=%s: %v", host, err)
		}
	}
	var docker *testcontainers.DockerClient
	err := recovering(func() (err error) {
		if docker, err = testcontainers.NewDockerClientWithOpts(ctx); err == nil {
			_, err = docker.Ping(ctx, client.PingOptions{})
		}
		return err
	})
	if err != nil {
		return nil, noDocker(err)
	}
	return docker.Client, nil
}

func pingNamedHost(ctx context.Context) error {
	docker, err := client.New(client.FromEnv)
	if err != nil {
		return err
	}
	defer func() { _ = docker.Close() }()
	_, err = docker.Ping(ctx, client.PingOptions{})
	return err
}

// noDocker rewords the library's error, which blames rootless Docker whenever it finds no socket at all.
func noDocker(err error) error {
	const advice = "start it, or set DOCKER_HOST (Docker contexts, such as Colima's, are not read)"
	if strings.Contains(err.Error(), "rootless Docker not") {
		return unavailable("Docker was not found: %s", advice)
	}
	return unavailable("Docker cannot be used (%v): %s", err, advice)
}

// recovering turns a panic into an error. The library panics on some bad settings and lost sockets.
func recovering(call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("testcontainers: %v", cause)
		}
	}()
	return call()
}
