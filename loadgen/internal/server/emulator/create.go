package emulator

import (
	"context"
	"errors"
	"fmt"
	"path"
	"time"

	"github.com/containerd/errdefs"
	"github.com/moby/moby/client"
	"github.com/testcontainers/testcontainers-go"

	"cosmos-loadgen/loadgen/internal/server/gateway"
)

const (
	// createTimeout covers the container's creation and the reaper's start, which the library does in one call.
	createTimeout = 30 * time.Second
	reaperTries   = 2
)

// create makes the container, and has testcontainers' reaper watch over it where the reaper works.
func (e *Emulator) create(ctx context.Context, options Options) error {
	ctx, cancel := context.WithTimeout(ctx, createTimeout)
	defer cancel()
	generic, err := testcontainers.ProviderDefault.GetProvider()
	if err != nil {
		return err
	}
	provider := generic.(*testcontainers.DockerProvider) // Podman's is one too
	e.route, err = findRoute(ctx, e.docker, provider)
	if err != nil {
		return err
	}
	if warning := e.route.warning(); warning != "" {
		fmt.Fprintln(options.Log, warning)
	}
	provider.SetClient(&libraryClient{APIClient: e.docker.Client, route: e.route})
	e.container, err = provider.CreateContainer(ctx, testcontainers.ContainerRequest{
		Name:         e.name,
		Image:        options.Image,
		Env:          environment,
		ExposedPorts: []string{gatewayPort, healthPort},
	})
	// Once the container exists, only the reaper is left to fail.
	if err != nil && e.container != nil && !errors.Is(ctx.Err(), context.Canceled) {
		fmt.Fprintf(options.Log, "Going on without testcontainers' reaper, which did not start: %s\n"+
			"loadgen removes the emulator itself. If loadgen is killed, run `docker rm -f %s`.\n",
			gateway.OneLine(err.Error()), e.name)
		return nil
	}
	return err
}

func reaperImage() string {
	//nolint:staticcheck // The constant that replaces this one is internal to the library.
	return path.Join(testcontainers.ReadConfig().Config.HubImageNamePrefix, testcontainers.ReaperDefaultImage)
}

// libraryClient is the engine as testcontainers sees it. The library has no settings for what this changes.
type libraryClient struct {
	client.APIClient
	route   route
	reapers int
}

// ImagePull refuses the reaper, which has had its chance: the library would ignore --pull, and retry in silence.
func (c *libraryClient) ImagePull(
	ctx context.Context, image string, options client.ImagePullOptions,
) (client.ImagePullResponse, error) {
	if image == reaperImage() {
		// The library would try again after "not found".
		return nil, errdefs.ErrPermissionDenied.WithMessage("its image is not on this machine")
	}
	return c.APIClient.ImagePull(ctx, image, options)
}

// ContainerCreate publishes the emulator's and the reaper's ports on the route, and no further.
func (c *libraryClient) ContainerCreate(
	ctx context.Context, options client.ContainerCreateOptions,
) (client.ContainerCreateResult, error) {
	// The library would make a reaper that exits at once again and again, for 20 seconds.
	if options.Config.Image == reaperImage() {
		c.reapers++
		if c.reapers > reaperTries {
			return client.ContainerCreateResult{}, errors.New("it keeps failing, as it does without Docker's socket")
		}
	}
	for _, bindings := range options.HostConfig.PortBindings {
		for i := range bindings {
			bindings[i].HostIP = c.route.publishOn
		}
	}
	// Docker finishes creating a container even if the caller hangs up, and could do so after our clean-up.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), engineTimeout)
	defer cancel()
	return c.APIClient.ContainerCreate(ctx, options)
}
