// Package emulator starts the Cosmos DB Linux emulator in Docker, waits until it serves requests, and removes it.
package emulator

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/containerd/errdefs"
	"github.com/moby/moby/api/types/container"
	"github.com/moby/moby/client"
	"github.com/testcontainers/testcontainers-go"
	"github.com/testcontainers/testcontainers-go/wait"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/loadgen/internal/server/gateway"
)

const (
	repository    = "mcr.microsoft.com/cosmosdb/linux/azure-cosmos-emulator"
	documentedTag = "vnext-latest"

	// DefaultImage is pinned by digest, because dated tags have moved. docker-compose.yml names the same image.
	DefaultImage = repository +
		":vnext-EN20261123@sha256:c274ac17c19a5f74dbadbc99f259bc49a8640a03f6789f54d7f76cbfc33ff6b6"

	// PublicKey is the account key that Microsoft documents for every emulator. It is no secret.
	PublicKey = "C2y6yDjf5/R+ob0N8A7Cgv30VRDJIWEHLM+4QDU5DE2nQ9nDuVTqobD4b8mGGyPMbIZnqyMsEcaGQy67XIw/Jw=="

	gatewayPort = "8081/tcp"
	healthPort  = "8080/tcp"

	defaultStartTimeout = 2 * time.Minute
	engineTimeout       = time.Minute // for Docker to create, inspect or remove a container
)

var environment = map[string]string{
	"ENABLE_EXPLORER":       "false",
	"ENABLE_TELEMETRY":      "false",
	"ENABLE_PACKAGE_UPDATE": "false", // reported to cause random 500s
}

var releasePattern = regexp.MustCompile(`EN\d{8}[\w.-]*`)

// Options says what to start. The zero value is usable.
type Options struct {
	Image        string        // DefaultImage if empty
	Pull         PullPolicy    // PullMissing if empty
	Log          io.Writer     // progress, a line at a time; discarded if nil
	StartTimeout time.Duration // from the container's start to its first good answer; two minutes if zero
}

// Emulator is a running container. Call Stop to remove it.
type Emulator struct {
	Endpoint *url.URL // the gateway, on loopback unless the engine is elsewhere
	Release  string   // as the emulator names it, such as EN20261123; empty if it does not
	// Stop removes the container. It works after Start's context has ended, and may be called again.
	Stop func() error

	docker    *engine
	route     route
	name      string
	container testcontainers.Container
}

// Start returns once the emulator serves requests. After an error no container is left.
// The error is an *UnavailableError if Docker or the image cannot be had, and wraps ctx's if that ended.
func Start(ctx context.Context, options Options) (*Emulator, error) {
	options.Image = cmp.Or(options.Image, DefaultImage)
	options.Pull = cmp.Or(options.Pull, PullMissing)
	options.Log = cmp.Or(options.Log, io.Discard)
	options.StartTimeout = cmp.Or(options.StartTimeout, defaultStartTimeout)
	if options.Pull != PullMissing && options.Pull != PullNever {
		return nil, fmt.Errorf("--pull is %s or %s, not %q", PullMissing, PullNever, options.Pull)
	}
	if err := configureLibrary(options.Pull); err != nil {
		return nil, err
	}
	docker, err := prepare(ctx, options)
	if err != nil {
		err = unlessEnded(ctx, err)
		if cause, ok := errors.AsType[*UnavailableError](err); ok {
			fmt.Fprintln(options.Log, cause.detail)
		}
		return nil, err
	}
	e := &Emulator{docker: docker, name: "loadgen-emulator-" + strings.ToLower(rand.Text()[:10])}
	e.Stop = sync.OnceValue(e.remove)
	if err := e.boot(ctx, options); err != nil {
		err = fmt.Errorf("the emulator did not start: %w\n%s", err, e.Diagnose())
		return nil, errors.Join(unlessEnded(ctx, err), e.Stop())
	}
	return e, nil
}

// prepare returns an engine that has the images.
func prepare(ctx context.Context, options Options) (*engine, error) {
	docker, err := connect(ctx)
	if err != nil {
		return nil, err
	}
	if err := ensureImages(ctx, docker, options); err != nil {
		_ = docker.Close()
		return nil, err
	}
	return docker, nil
}

// unlessEnded keeps an interruption from passing for a fault of Docker, the registry or the emulator.
func unlessEnded(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return fmt.Errorf("starting the emulator: %w", ctx.Err())
	}
	return err
}

func (e *Emulator) boot(ctx context.Context, options Options) error {
	fmt.Fprintf(options.Log, "Starting the emulator (%s)\n", options.Image)
	if err := recovering(func() error { return e.run(ctx, options) }); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, options.StartTimeout,
		fmt.Errorf("gave up after %s", format.Duration(options.StartTimeout)))
	defer cancel()
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	go func() { giveUp(e.awaitExit(ctx)) }()

	var err error
	e.Endpoint, err = e.url(ctx, gatewayPort, options.StartTimeout)
	if err != nil {
		return err
	}
	probe := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	if err := gateway.WaitReady(ctx, probe, e.Endpoint.String(), PublicKey); err != nil {
		return err
	}
	e.Release = e.readRelease(ctx, probe)
	return nil
}

func (e *Emulator) run(ctx context.Context, options Options) error {
	if err := e.create(ctx, options); err != nil {
		return err
	}
	// A start that is under way must not race with our clean-up.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), engineTimeout)
	defer cancel()
	return e.container.Start(ctx)
}

// awaitExit says why the container can no longer be taken to run.
func (e *Emulator) awaitExit(ctx context.Context) error {
	untilExit := client.ContainerWaitOptions{Condition: container.WaitConditionNotRunning}
	exit := e.docker.ContainerWait(ctx, e.name, untilExit)
	select {
	case <-exit.Result:
		return errors.New("the container exited")
	case err := <-exit.Error:
		return fmt.Errorf("lost sight of the container: %w", err)
	}
}

// url waits for the port, which Docker Desktop maps a moment after the container has started.
func (e *Emulator) url(ctx context.Context, port string, patience time.Duration) (*url.URL, error) {
	if err := wait.ForMappedPort(port).WithStartupTimeout(patience).WaitUntilReady(ctx, e.container); err != nil {
		return nil, fmt.Errorf("waiting for the container's port: %w", cmp.Or(context.Cause(ctx), err))
	}
	mapped, err := e.container.MappedPort(ctx, port)
	if err != nil {
		return nil, fmt.Errorf("finding the container's port: %w", err)
	}
	return &url.URL{Scheme: "http", Host: net.JoinHostPort(e.route.host, mapped.Port())}, nil
}

// readRelease is for the report only, so a failure leaves the name empty and stops nothing.
func (e *Emulator) readRelease(ctx context.Context, probe *http.Client) string {
	health, err := e.url(ctx, healthPort, gateway.ProbeTimeout)
	if err != nil {
		return ""
	}
	_, body, _ := gateway.Get(ctx, probe, health.String()+"/status", http.Header{})
	return releasePattern.FindString(body)
}

func (e *Emulator) remove() error {
	defer func() { _ = e.docker.Close() }()
	ctx, cancel := context.WithTimeout(context.Background(), engineTimeout)
	defer cancel()
	// The data is thrown away, so a graceful shutdown would be time lost.
	if e.container != nil && e.container.Terminate(ctx, testcontainers.StopTimeout(0)) == nil {
		return nil
	}
	// A creation that failed or panicked may have made a container without returning it.
	_, err := e.docker.ContainerRemove(ctx, e.name, client.ContainerRemoveOptions{Force: true, RemoveVolumes: true})
	if err != nil && !errdefs.IsNotFound(err) {
		return fmt.Errorf("the emulator's container was not removed (try `docker rm -f %s`): %w", e.name, err)
	}
	return nil
}
