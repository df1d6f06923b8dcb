package dockertest

import (
	"archive/tar"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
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

// binaries holds what has been compiled, since linking takes seconds.
var binaries sync.Map

// compile builds a main package without cgo.
func compile(pkg, system, architecture string) ([]byte, error) {
	once, _ := binaries.LoadOrStore([3]string{pkg, system, architecture}, sync.OnceValues(func() ([]byte, error) {
		directory, err := os.MkdirTemp("", "loadgen-test")
		if err != nil {
			return nil, err
		}
		defer func() { _ = os.RemoveAll(directory) }()
		binary := filepath.Join(directory, "binary")
		build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, pkg)
		build.Dir = packageDirectory
		build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+architecture)
		if output, err := build.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("go build: %w: %s", err, output)
		}
		return os.ReadFile(binary)
	}))
	return once.(func() ([]byte, error))()
}

func compileForEngine(pkg string) ([]byte, error) {
	architecture, err := engineArchitecture()
	if err != nil {
		return nil, err
	}
	return compile(pkg, "linux", architecture)
}

// Build returns the path of a main package's binary for this machine.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	binary, err := compile(pkg, runtime.GOOS, runtime.GOARCH)
	path := filepath.Join(t.TempDir(), "binary")
	if err == nil {
		// A process forked while the file is open for writing would keep it from being run.
		syscall.ForkLock.Lock()
		err = os.WriteFile(path, binary, 0o700)
		syscall.ForkLock.Unlock()
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// FakeImage builds an image that stands in for the emulator's, and returns its name. It calls Require.
// The image and its containers are removed when the test ends.
func FakeImage(t testing.TB, options fakegateway.Options) string {
	t.Helper()
	Require(t)
	archive, err := buildContext(options)
	if err != nil {
		t.Fatal(err)
	}
	return buildImage(t, archive)
}

// Image builds an image that holds only a main package's binary, which it runs, and the given files. It is otherwise
// like FakeImage.
func Image(t testing.TB, pkg string, files map[string][]byte) string {
	t.Helper()
	Require(t)
	binary, err := compileForEngine(pkg)
	if err != nil {
		t.Fatal(err)
	}
	all := map[string][]byte{"Dockerfile": []byte("FROM scratch\nCOPY . /\nENTRYPOINT [\"/main\"]\n"), "main": binary}
	maps.Copy(all, files)
	archive, err := archiveOf(all, nil)
	if err != nil {
		t.Fatal(err)
	}
	return buildImage(t, archive)
}

func buildImage(t testing.TB, archive *bytes.Buffer) string {
	t.Helper()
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
	binary, err := compileForEngine("cosmos-loadgen/loadgen/internal/fakegateway/cmd/fakegateway")
	if err != nil {
		return nil, err
	}
	settings, err := json.Marshal(options)
	if err != nil {
		return nil, err
	}
	return archiveOf(map[string][]byte{
		"Dockerfile":      fmt.Appendf(nil, dockerfile, fakegateway.OptionsVariable, escapeForDockerfile.Replace(string(settings))),
		"bin/fakegateway": binary,
	}, map[string]string{"bin/curl": "fakegateway"})
}

func archiveOf(files map[string][]byte, links map[string]string) (*bytes.Buffer, error) {
	var archive bytes.Buffer
	var errs []error
	writer := tar.NewWriter(&archive)
	for name, content := range files {
		errs = append(errs, writer.WriteHeader(&tar.Header{Name: name, Mode: 0o755, Size: int64(len(content))}))
		_, err := writer.Write(content)
		errs = append(errs, err)
	}
	for name, target := range links {
		errs = append(errs, writer.WriteHeader(&tar.Header{Name: name, Typeflag: tar.TypeSymlink, Linkname: target}))
	}
	return &archive, errors.Join(append(errs, writer.Close())...)
}
