package dockertest

import (
	"archive/tar"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"cosmos-loadgen/loadgen/internal/fakegateway"
)

const dockerfile = `FROM scratch
COPY bin /bin
ENV %s="%s"
ENTRYPOINT ["/bin/fakegateway", "-listen", ":8081", "-health", ":8080"]
`

var escapeForDockerfile = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`)

// packageDirectory lies in the module. It is read at start-up, before a test can change directory.
var packageDirectory, _ = os.Getwd()

var gatewayBinary = sync.OnceValues(func() ([]byte, error) {
	architecture, err := engineArchitecture()
	if err != nil {
		return nil, err
	}
	directory, err := os.MkdirTemp("", "fakegateway")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(directory) }()
	binary := filepath.Join(directory, "fakegateway")
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", binary,
		"cosmos-loadgen/loadgen/internal/fakegateway/cmd/fakegateway")
	build.Dir = packageDirectory
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH="+architecture)
	if output, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("go build: %w: %s", err, output)
	}
	return os.ReadFile(binary)
})

// FakeImage builds an image that stands in for the emulator's, and returns its name. It calls Require.
// The image and its containers are removed when the test ends.
func FakeImage(t testing.TB, options fakegateway.Options) string {
	t.Helper()
	Require(t)
	archive, err := buildContext(options)
	if err != nil {
		t.Fatal(err)
	}
	image := UniqueName()
	// Without the cache no two images share an id or a parent, so removing one cannot break another test's build.
	if _, err := docker(archive, "build", "--quiet", "--no-cache", "--force-rm", "--tag", image, "-"); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		for _, id := range Containers(t, image) {
			Docker(t, "rm", "--force", id)
		}
		Docker(t, "rmi", image)
	})
	return image
}

func buildContext(options fakegateway.Options) (*bytes.Buffer, error) {
	binary, err := gatewayBinary()
	if err != nil {
		return nil, err
	}
	settings, err := json.Marshal(options)
	if err != nil {
		return nil, err
	}
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	add := func(name string, content []byte) error {
		if err := writer.WriteHeader(&tar.Header{Name: name, Mode: 0o755, Size: int64(len(content))}); err != nil {
			return err
		}
		_, err := writer.Write(content)
		return err
	}
	return &archive, errors.Join(
		add("Dockerfile", fmt.Appendf(nil, dockerfile, fakegateway.OptionsVariable, escapeForDockerfile.Replace(string(settings)))),
		add("bin/fakegateway", binary),
		writer.WriteHeader(&tar.Header{Name: "bin/curl", Typeflag: tar.TypeSymlink, Linkname: "fakegateway"}),
		writer.Close(),
	)
}
