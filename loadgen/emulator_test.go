package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/testsupport/dockertest"
	"cosmos-loadgen/loadgen/internal/testsupport/fakegateway"
)

// It keeps real time, so it does not share this process with other tests.
func TestOneEmulatorServesAllScenarios(t *testing.T) {
	image := dockertest.FakeImage(t, fakegateway.Options{StartupUnavailable: 2})
	out := t.TempDir()
	scenario := varied(steadyScenario, "2s", "1s")
	ran := invoke(t, nil, "run", "--image", image, "--pull", "never", "--out", out, "--no-sizing",
		writeScenario(t, scenario+"name: a\n"), writeScenario(t, scenario+"name: b\n"))
	ran.expect(t, statusPassed)
	dockertest.AssertNoContainers(t, image)
	if strings.Count(ran.stderr, "Starting the emulator") != 1 || strings.Count(ran.stderr, "writes a second") != 1 ||
		strings.LastIndex(ran.stdout, "is the best key") > strings.Index(ran.stdout, "live at") {
		t.Errorf("want both verdicts, then one start and one probe:\n%s%s", ran.stdout, ran.stderr)
	}
	for _, name := range []string{"a.json", "b.json"} {
		res := readResult(t, filepath.Join(out, name))
		target := res.Target
		if target.Kind != result.TargetEmulator || target.Image != image ||
			target.Release != fakegateway.Release || res.Keys[0].Live == nil {
			t.Errorf("%s: %+v", name, target)
		}
	}
}

func TestOnlyAutoFallsBackToTheModel(t *testing.T) {
	t.Parallel()
	// Without Docker the cause differs, and the invocation does not.
	absent := []string{"--image", dockertest.UniqueName(), "--pull", "never"}
	ran := runUntil(t.Context(), t, nil, steadyScenario, absent...)
	ran.expect(t, statusPassed)
	if ran.Target.Kind != result.TargetModel || !ran.Complete ||
		!strings.HasSuffix(ran.stderr, "\n"+ran.Target.Note+"\n") || strings.Contains(ran.Target.Note, absent[1]) {
		t.Errorf("target %+v after:\n%s", ran.Target, ran.stderr)
	}
	ran = runUntil(t.Context(), t, nil, steadyScenario, append(absent, "--target", "emulator")...)
	ran.expect(t, statusUnfinished)
	ran.expectNoReport(t)
}

func TestEmulatorThatDiesIsDiagnosedAndRemoved(t *testing.T) {
	t.Parallel()
	image := dockertest.FakeImage(t, fakegateway.Options{ExitAfterRequests: 30})
	ran := runUntil(t.Context(), t, nil, varied(writesOnlyScenario, "2s", "60s"), "--image", image, "--pull", "never",
		"--scale", "1")
	ran.expect(t, statusUnfinished, "the server stopped serving", "exited with status 1", "fake gateway exiting")
	dockertest.AssertNoContainers(t, image)
	if ran.Complete || ran.Target.Kind != result.TargetEmulator || strings.Contains(ran.stderr, "loadgen clean") {
		t.Errorf("complete %t, target %+v\n%s", ran.Complete, ran.Target, ran.stderr)
	}
}

var writesOnlyScenario = varied(steadyScenario, "read, share: 50%, knows: [id, tenantId]", "create, share: 50%",
	"120", "40")

func TestCtrlCRemovesTheEmulatorAndKeepsTheReport(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent Ctrl-C")
	}
	image := dockertest.FakeImage(t, fakegateway.Options{})
	out := t.TempDir()
	var printed bytes.Buffer
	command := exec.CommandContext(t.Context(), dockertest.Build(t, mainPackage), "run", "--target", "emulator",
		"--image", image, "--pull", "never", "--scale", "1", "--no-sizing", "--out", out,
		writeScenario(t, varied(writesOnlyScenario, "2s", "10m")))
	command.Stdout, command.Stderr = &printed, &printed
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
		running := strings.Fields(dockertest.Docker(t, "ps", "--quiet", "--filter", "ancestor="+image))
		if len(running) > 0 && len(requestsOfContainer(t, running[0])) >= 10 {
			break
		}
	}
	exit := errors.Join(command.Process.Signal(os.Interrupt), command.Wait())
	if command.ProcessState.ExitCode() != statusInterrupted {
		t.Fatalf("%v\n%s", exit, &printed)
	}
	dockertest.AssertNoContainers(t, image)
	res := readResult(t, filepath.Join(out, "test.json"))
	if res.Complete ||
		res.Keys[0].Live.Operations == 0 {
		t.Errorf("complete %t, live %+v", res.Complete, res.Keys[0].Live)
	}
}

// requestsOfContainer returns the log of a fake gateway in Docker, or nothing while it starts.
func requestsOfContainer(t *testing.T, container string) (log []fakegateway.Request) {
	response, err := http.Get("http://" + dockertest.Docker(t, "port", container, "8080/tcp") + "/requests")
	if err != nil {
		return nil
	}
	defer func() { _ = response.Body.Close() }()
	if body, err := io.ReadAll(response.Body); err != nil || json.Unmarshal(body, &log) != nil {
		return nil
	}
	return log
}
