package main

import (
	"context"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"cosmos-loadgen/loadgen/internal/server/gateway"
	"cosmos-loadgen/loadgen/internal/testsupport/dockertest"
	"cosmos-loadgen/loadgen/internal/testsupport/fakegateway"
)

// It builds loadgen for an image, which takes too long for every run of the tests.
func TestProxyProfileOnTheShippedComposeFile(t *testing.T) {
	if os.Getenv("LOADGEN_TEST_SHIPPED") == "" {
		t.Skip("set LOADGEN_TEST_SHIPPED to run it")
	}
	dockertest.Require(t)
	requireCompose(t)
	command := []string{"docker", "compose"}
	if exec.Command("docker", "compose", "version").Run() != nil {
		command = []string{"docker-compose"}
	}
	command = append(command, "--file", "../docker-compose.yml", "--project-name", dockertest.UniqueName(),
		"--profile", "proxy")
	out := t.TempDir()
	env := append(os.Environ(), "LOADGEN_PORT=0", "LOADGEN_PROXY_PORT=0", "LOADGEN_OUT="+out,
		"LOADGEN_RECORD=chat.jsonl", "LOADGEN_IMAGE="+dockertest.FakeImage(t, fakegateway.Options{}),
		"LOADGEN_PROXY_IMAGE="+dockertest.Image(t, mainPackage, nil))
	compose := func(args ...string) string {
		run := exec.Command(command[0], append(command[1:], args...)...)
		run.Env, run.Stderr = env, t.Output()
		return strings.TrimSpace(string(succeeded(run.Output())(t)))
	}
	t.Cleanup(func() { compose("down", "--timeout", "1") })
	compose("up", "--detach", "--no-build")
	endpoint := "http://" + compose("port", "proxy", "8081")
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if err := gateway.WaitReady(ctx, http.DefaultClient, endpoint, fakegateway.PublicKey); err != nil {
		t.Fatal(err, compose("logs"))
	}
	messages := createChat(t, "AccountEndpoint="+endpoint+"/;AccountKey="+fakegateway.PublicKey+";", nil)
	succeeded(messages.CreateItem(t.Context(), lobby, message(1), nil))(t)
	compose("stop", "proxy")
	if key := readResult(t, filepath.Join(out, "proxy-chat-messages.json")).Keys[0]; key.Operations != 1 || key.RU < 5 {
		t.Errorf("the report has %d operations, of %v RU", key.Operations, key.RU)
	}
	succeeded(os.Stat(filepath.Join(out, "chat.jsonl")))(t)
}

var findCompose = sync.OnceValue(exec.Command("sh", "-c", "docker compose version || docker-compose version").Run)

func requireCompose(t *testing.T) {
	t.Helper()
	if err := findCompose(); err != nil {
		dockertest.Missing(t, "Docker Compose", err)
	}
}
