// Package dockertest helps tests that need a Docker engine, and never a registry.
package dockertest

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"
)

// engineArchitecture is the engine's GOARCH, or why there is no engine for Linux containers.
var engineArchitecture = sync.OnceValues(func() (string, error) {
	platform, err := docker(nil, "version", "--format", "{{.Server.Os}}/{{.Server.Arch}}")
	if err != nil {
		return "", err
	}
	architecture, isLinux := strings.CutPrefix(platform, "linux/")
	if !isLinux {
		return "", fmt.Errorf("the engine runs %s containers", platform)
	}
	return architecture, nil
})

// Require skips the test if no Docker engine answers, or fails it if LOADGEN_REQUIRE_DOCKER is 1.
// It turns testcontainers' reaper off, for child processes too, since its image would come from a registry.
func Require(t testing.TB) {
	t.Helper()
	if _, err := engineArchitecture(); err != nil {
		Missing(t, "Docker", err)
	}
	if err := os.Setenv("TESTCONTAINERS_RYUK_DISABLED", "true"); err != nil {
		t.Fatal(err)
	}
}

// Missing skips the test for want of a Docker tool, or fails it if LOADGEN_REQUIRE_DOCKER is 1.
func Missing(t testing.TB, tool string, cause error) {
	t.Helper()
	if os.Getenv("LOADGEN_REQUIRE_DOCKER") == "1" {
		t.Fatalf("LOADGEN_REQUIRE_DOCKER is 1, but %s is not available: %v", tool, cause)
	}
	t.Skipf("%s is not available: %v", tool, cause)
}

// UniqueName returns a name for an image, a container or a Compose project that no other test has.
func UniqueName() string { return "loadgen-test-" + strings.ToLower(rand.Text()[:12]) }

// Docker runs the docker command and returns its trimmed output. An error fails the test.
func Docker(t testing.TB, args ...string) string {
	t.Helper()
	output, err := docker(nil, args...)
	if err != nil {
		t.Fatal(err)
	}
	return output
}

// Logs returns what a container has written, for a failing test's message.
func Logs(container string) string {
	output, _ := exec.Command("docker", "logs", container).CombinedOutput()
	return string(output)
}

// Containers returns the ids of an image's containers, running or not.
func Containers(t testing.TB, image string) []string {
	t.Helper()
	return strings.Fields(Docker(t, "ps", "--all", "--quiet", "--filter", "ancestor="+image))
}

// AssertNoContainers fails the test if any container of the image is left, running or not.
func AssertNoContainers(t testing.TB, image string) {
	t.Helper()
	if left := Containers(t, image); len(left) > 0 {
		t.Errorf("containers of %s were left behind: %v", image, left)
	}
}

func docker(stdin io.Reader, args ...string) (string, error) {
	// Not the test's context: that has ended by the time its clean-ups run.
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	defer cancel()
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, "docker", args...)
	command.Stdin, command.Stderr = stdin, &stderr
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("docker %s: %w: %s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return strings.TrimSpace(string(output)), nil
}
