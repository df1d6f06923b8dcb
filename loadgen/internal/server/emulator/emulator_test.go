package emulator

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/data/azcosmos"

	"cosmos-loadgen/loadgen/internal/testsupport/dockertest"
	"cosmos-loadgen/loadgen/internal/testsupport/fakegateway"
)

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// wantFailure checks an error that must not make --target auto fall back.
func wantFailure(t *testing.T, err error, parts ...string) {
	t.Helper()
	if _, fallsBack := errors.AsType[*UnavailableError](err); err == nil || fallsBack {
		t.Fatalf("got %#v, want an error other than UnavailableError", err)
	}
	wantText(t, err.Error(), parts...)
}

// wantUnavailable looks for the parts in the reason and the detail. The reason must be words alone.
func wantUnavailable(t *testing.T, err error, parts ...string) {
	t.Helper()
	cause, ok := errors.AsType[*UnavailableError](err)
	if !ok || strings.Contains(cause.detail, "\n") {
		t.Fatalf("got %q, want an UnavailableError of one line", err)
	}
	if strings.ContainsAny(cause.Reason, "0123456789:/.\n") {
		t.Errorf("the reason %q holds an address, a name or raw text", cause.Reason)
	}
	wantText(t, cause.Reason+" "+cause.detail, parts...)
}

func TestStartServesAndStops(t *testing.T) {
	dockertest.Require(t)
	options := Options{Image: os.Getenv("LOADGEN_TEST_IMAGE"), Pull: PullMissing, Log: t.Output()}
	if options.Image == "" {
		options.Pull = PullNever
		options.Image = dockertest.FakeImage(t, fakegateway.Options{
			StartupResets:      1,
			StartupEOFs:        1,
			StartupUnavailable: 3,
		})
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	e, err := Start(ctx, options)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = e.Stop() }()

	if !strings.HasPrefix(e.Release, "EN") {
		t.Errorf("the release is %q", e.Release)
	}
	createDatabase(t, e.Endpoint.String())
	ports := dockertest.Docker(t, "port", e.name)
	wantText(t, ports, "8081/tcp -> "+strings.TrimPrefix(e.Endpoint.String(), "http://"))
	for line := range strings.Lines(ports) {
		wantText(t, line, "-> 127.0.0.1:")
	}
	wantText(t, dockertest.Docker(t, "inspect", "--format", "{{.Config.Env}}", e.name),
		"ENABLE_EXPLORER=false", "ENABLE_TELEMETRY=false", "ENABLE_PACKAGE_UPDATE=false")
	wantText(t, e.Diagnose(), "is running")

	cancel()
	if err := errors.Join(e.Stop(), e.Stop()); err != nil {
		t.Error(err)
	}
	if left := dockertest.Docker(t, "ps", "--all", "--quiet", "--filter", "name="+e.name); left != "" {
		t.Errorf("the container %s was left behind", left)
	}
}

// pinnedHost sends every request to one host, whatever address the account document names.
type pinnedHost string

func (host pinnedHost) Do(request *http.Request) (*http.Response, error) {
	request.URL.Scheme = "http"
	request.URL.Host = string(host)
	return http.DefaultClient.Do(request)
}

// createDatabase shows that the gateway serves the SDK's first try.
func createDatabase(t *testing.T, endpoint string) {
	t.Helper()
	key, err := azcosmos.NewKeyCredential(PublicKey)
	if err != nil {
		t.Fatal(err)
	}
	var options azcosmos.ClientOptions
	options.Retry.MaxRetries = -1
	options.Transport = pinnedHost(strings.TrimPrefix(endpoint, "http://"))
	client, err := azcosmos.NewClientWithKey(endpoint, key, &options)
	if err == nil {
		_, err = client.CreateDatabase(t.Context(), azcosmos.DatabaseProperties{ID: "ready"}, nil)
	}
	if err != nil {
		t.Error(err)
	}
}

func TestFailedStartExplainsAndLeavesNothing(t *testing.T) {
	for name, c := range map[string]struct {
		gateway fakegateway.Options
		timeout time.Duration
		want    []string
	}{
		"exit at once": {fakegateway.Options{
			NeverReady: true,
			ExitAfter:  time.Nanosecond,
		}, time.Hour, []string{"exited with status 1", "fake gateway exiting"}},
		"exit later": {fakegateway.Options{
			NeverReady: true,
			ExitAfter:  2 * time.Second,
		}, time.Hour, []string{"exited with status 1", "fake gateway exiting"}},
		"endless 503": {fakegateway.Options{NeverReady: true}, 4 * time.Second,
			[]string{"gave up after 4s", "last answer: 503", "is running", "fake gateway starting"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			image := dockertest.FakeImage(t, c.gateway)
			_, err := Start(t.Context(), Options{Image: image, Pull: PullNever, StartTimeout: c.timeout})
			wantFailure(t, err, c.want...)
			dockertest.AssertNoContainers(t, image)
		})
	}
}

// onWrite calls itself at each line of progress.
type onWrite func()

func (f onWrite) Write(line []byte) (int, error) {
	f()
	return len(line), nil
}

func TestCancelledStartLeavesNothing(t *testing.T) {
	t.Parallel()
	image := dockertest.FakeImage(t, fakegateway.Options{NeverReady: true})
	// The delays aim at the container's creation, its start and the wait for an answer.
	for _, delay := range []time.Duration{0, 100 * time.Millisecond, 1500 * time.Millisecond} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := Start(ctx, Options{Image: image, Pull: PullNever, Log: onWrite(func() {
			time.AfterFunc(delay, cancel)
		})})
		cancel()
		if !errors.Is(err, context.Canceled) {
			t.Errorf("cancelled after %s: got %v", delay, err)
		}
		dockertest.AssertNoContainers(t, image)
	}
}

func TestDiagnoseAfterDeath(t *testing.T) {
	t.Parallel()
	image := dockertest.FakeImage(t, fakegateway.Options{})
	e, err := Start(t.Context(), Options{Image: image, Pull: PullNever})
	if err != nil {
		t.Fatal(err)
	}
	dockertest.Docker(t, "kill", e.name)
	dockertest.Docker(t, "wait", e.name)
	wantText(t, e.Diagnose(), "exited with status 137", "fake gateway starting")
	if err := e.Stop(); err != nil {
		t.Error(err)
	}
	dockertest.AssertNoContainers(t, image)
}

func TestAbsentImageUnderPullNever(t *testing.T) {
	dockertest.Require(t)
	image := dockertest.UniqueName()
	_, err := Start(t.Context(), Options{Image: image, Pull: PullNever})
	wantUnavailable(t, err, image, "--pull is never")
}

func TestNoDocker(t *testing.T) {
	host := "unix://" + filepath.Join(t.TempDir(), "none")
	t.Setenv("DOCKER_HOST", host)
	var log strings.Builder
	_, err := Start(t.Context(), Options{Pull: PullNever, Log: &log})
	wantUnavailable(t, err, "does not answer")
	wantText(t, log.String(), host)

	wantUnavailable(t, noDocker(errors.New("rootless Docker not found")), "Docker was not found", "DOCKER_HOST")
	wantUnavailable(t, noDocker(errors.Join(io.EOF, os.ErrPermission)), "permission denied")

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = Start(ended, Options{Pull: PullNever})
	wantFailure(t, err, "context canceled")
}

func TestUnknownPullPolicy(t *testing.T) {
	_, err := Start(t.Context(), Options{Pull: "always"})
	wantFailure(t, err, "missing or never", "always")
}

func TestLibraryPanicBecomesError(t *testing.T) {
	wantFailure(t, recovering(func() error { panic("lost socket") }), "lost socket")
}
