package dockertest

import (
	"archive/tar"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/fstest"

	"cosmos-loadgen/loadgen/internal/memo"
	"cosmos-loadgen/loadgen/internal/testsupport/fakegateway"
)

var escapeForDockerfile = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`)

// packageDirectory lies in the module's loadgen folder. It is read at start-up, before a test can change directory.
var packageDirectory, _ = os.Getwd()

// Build returns the path of a main package's binary for this machine.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	content := compile(t, pkg, runtime.GOOS, runtime.GOARCH)
	binary := filepath.Join(t.TempDir(), "main")
	// A process that starts meanwhile would hold the file open for writing, and it could not be run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err := os.WriteFile(binary, content, 0o755); err != nil {
		t.Fatal(err)
	}
	return binary
}

// FakeImage makes an image that stands in for the emulator's, and returns its name. It calls Require.
// The image and its containers are removed when the test ends.
func FakeImage(t testing.TB, options fakegateway.Options) string {
	t.Helper()
	settings, err := json.Marshal(options)
	if err != nil {
		t.Fatal(err)
	}
	gateway := forEngine(t, "cosmos-loadgen/loadgen/internal/testsupport/fakegateway/cmd/fakegateway")
	return importImage(t,
		fstest.MapFS{"bin/fakegateway": gateway, "bin/curl": {Mode: fs.ModeSymlink, Data: []byte("fakegateway")}},
		fmt.Sprintf(`ENV %s="%s"`, fakegateway.OptionsVariable, escapeForDockerfile.Replace(string(settings))),
		`ENTRYPOINT ["/bin/fakegateway", "-listen", ":8081", "-health", ":8080"]`)
}

// Image makes an image that holds only a main package's binary, which it runs, and the given files. It is otherwise
// like FakeImage.
func Image(t testing.TB, pkg string, files map[string][]byte) string {
	t.Helper()
	root := fstest.MapFS{"main": forEngine(t, pkg)}
	for name, content := range files {
		root[name] = &fstest.MapFile{Data: content, Mode: 0o644}
	}
	return importImage(t, root, `ENTRYPOINT ["/main"]`)
}

// forEngine returns a main package's binary for the engine's containers.
func forEngine(t testing.TB, pkg string) *fstest.MapFile {
	t.Helper()
	Require(t)
	architecture, _ := engineArchitecture() // Require has checked it
	return &fstest.MapFile{Data: compile(t, pkg, "linux", architecture), Mode: 0o755}
}

// binaries holds what has been built, since linking takes longer than most tests.
var binaries memo.Map[[3]string, func() ([]byte, error)]

func compile(t testing.TB, pkg, system, architecture string) []byte {
	t.Helper()
	content, err := binaries.Get([3]string{pkg, system, architecture}, func() func() ([]byte, error) {
		return sync.OnceValues(func() ([]byte, error) { return built(pkg, system, architecture) })
	})()
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// built leaves the binary in bin/test, where go build finds it next time and links it only if it has changed.
// Each test package has a folder there, since they run side by side.
func built(pkg, system, architecture string) ([]byte, error) {
	root := packageDirectory[:strings.LastIndex(packageDirectory, string(filepath.Separator)+"loadgen")]
	name := path.Base(pkg) + "-" + system + "-" + architecture
	binary := filepath.Join(root, "bin", "test", filepath.Base(packageDirectory), name)
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, pkg)
	build.Dir = packageDirectory
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+architecture)
	if output, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("go build: %w: %s", err, output)
	}
	return os.ReadFile(binary)
}

// importImage makes an image of some files and Dockerfile instructions. A build would make a container for each of
// those. No two imports share an id or a parent, so removing one cannot break another test's.
func importImage(t testing.TB, root fs.FS, instructions ...string) string {
	t.Helper()
	var layer bytes.Buffer
	archive := tar.NewWriter(&layer)
	if err := errors.Join(archive.AddFS(root), archive.Close()); err != nil {
		t.Fatal(err)
	}
	image := UniqueName()
	arguments := []string{"import"}
	for _, instruction := range instructions {
		arguments = append(arguments, "--change", instruction)
	}
	if _, err := docker(&layer, append(arguments, "-", image)...); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if _, inUse := docker(nil, "rmi", image); inUse != nil {
			Docker(t, append([]string{"rm", "--force"}, Containers(t, image)...)...)
			Docker(t, "rmi", image)
		}
	})
	return image
}
