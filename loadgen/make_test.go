//go:build unix

package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/testcontainers/testcontainers-go"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/testsupport/dockertest"
	"cosmos-loadgen/loadgen/internal/testsupport/fakegateway"
)

var slowStart = fakegateway.Options{
	StartupResets: 1, StartupEOFs: 1, StartupUnavailable: 2, StartupAccountOnly: 2,
	CreatingFor: 300 * time.Millisecond, ItemsCreatingFor: 600 * time.Millisecond, FailLargePages: true,
}

// makeRun is one run of a make target, as a user's shell would start it.
type makeRun struct {
	*exec.Cmd
	printed bytes.Buffer
	out     string
}

func startMake(t *testing.T, binary, target, scenario string, env ...string) *makeRun {
	t.Helper()
	run := &makeRun{out: t.TempDir()}
	run.Cmd = exec.Command("make", "-C", "..", "-o", "build", target,
		"LOADGEN="+binary, "OUT="+run.out, "SCENARIO="+scenario)
	// Earlier tests may have set the override in this process, and it would hide the engine's host.
	inherited := slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return setting == "TESTCONTAINERS_HOST_OVERRIDE=127.0.0.1"
	})
	run.Env = slices.Concat(inherited, []string{"FLAGS=--no-sizing --scale 1"}, env)
	run.Stdout, run.Stderr = &run.printed, &run.printed
	run.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // Ctrl-C goes to a whole group
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	return run
}

// expect waits for success, and returns the result.
func (r *makeRun) expect(t *testing.T, kind result.TargetKind, texts ...string) *result.Result {
	t.Helper()
	_ = r.Wait() // the status says it
	invocation{status: r.ProcessState.ExitCode(), stdout: r.printed.String()}.expect(t, statusPassed, texts...)
	res := readResult(t, filepath.Join(r.out, "test.json"))
	if res.Target.Kind != kind || !res.Complete || (res.Keys[0].Live == nil) != (kind == result.TargetModel) {
		t.Errorf("complete %t on %+v, want %s\n%s", res.Complete, res.Target, kind, &r.printed)
	}
	return res
}

// laptop returns the environment of a machine that must pull the emulator and the reaper through a faulty engine.
// The names are its own, so a real reaper's image is never touched. Without a reaper, that pull fails.
func laptop(t *testing.T, faults dockertest.Faults, emulator, reaper string) []string {
	registry := dockertest.UniqueName() + ".invalid"
	faults.Registry = map[string]string{registry + "/emulator:1": emulator}
	if reaper != "" {
		//nolint:staticcheck // The constant that replaces this one is internal to the library.
		faults.Registry[registry+"/"+testcontainers.ReaperDefaultImage] = reaper
	}
	return []string{
		"DOCKER_HOST=" + dockertest.Proxy(t, faults), "DOCKER_CONFIG=" + t.TempDir(),
		"LOADGEN_IMAGE=" + registry + "/emulator:1", "LOADGEN_PULL=missing",
		"TESTCONTAINERS_RYUK_DISABLED=false", "TESTCONTAINERS_HUB_IMAGE_NAME_PREFIX=" + registry,
	}
}

// worstLaptop sleeps, maps ports late and on another address, and has a reaper that exits at once.
func worstLaptop(t *testing.T, emulator string) []string {
	faults := dockertest.Faults{Desktop: true, Asleep: 5 * time.Second, LatePorts: time.Second}
	if runtime.GOOS == "linux" {
		faults.Host = "127.0.0.2"
	}
	reaper := dockertest.FakeImage(t, fakegateway.Options{ExitAfter: time.Nanosecond})
	t.Cleanup(func() { dockertest.AssertNoContainers(t, reaper) })
	return laptop(t, faults, emulator, reaper)
}

func TestMakeBenchOnTheShippedScenarios(t *testing.T) {
	if os.Getenv("LOADGEN_TEST_SHIPPED") == "" {
		t.Skip("it takes minutes: set LOADGEN_TEST_SHIPPED to scenarios, or to one of them")
	}
	image := dockertest.FakeImage(t, slowStart)
	binary := dockertest.Build(t, mainPackage)
	for target, env := range map[string][]string{
		"bench":         worstLaptop(t, image),
		"bench-compose": {"LOADGEN_IMAGE=" + image},
	} {
		t.Run(target, func(t *testing.T) {
			run := startMake(t, binary, target, os.Getenv("LOADGEN_TEST_SHIPPED"), append(env, "FLAGS=")...)
			err := run.Wait()
			t.Log(&run.printed)
			files, _ := filepath.Glob(filepath.Join(run.out, "*.json"))
			if err != nil || len(files) == 0 {
				t.Errorf("%d results: %v", len(files), err)
			}
			for _, file := range files {
				if res := readResult(t, file); !res.Complete || res.Target.Kind == result.TargetModel {
					t.Errorf("%s: complete %t on %+v", file, res.Complete, res.Target)
				}
			}
			dockertest.AssertNoContainers(t, image)
		})
	}
}

// makeTest is a user's machine with an image of its own, and a short scenario.
type makeTest struct{ image, binary, short string }

// These mostly wait. Among the parallel tests one could start last, and leave the cores idle until it ends.
func TestMake(t *testing.T) {
	tests := map[string]func(*testing.T){}
	for name, test := range map[string]func(makeTest, *testing.T){
		"every start-up fault at once": makeTest.everyFault,
		"the reaper":                   makeTest.reaper,
		"compose":                      makeTest.compose,
		"no image":                     makeTest.noImage,
		"Ctrl-C":                       makeTest.interrupted,
	} {
		tests[name] = func(t *testing.T) {
			m := makeTest{
				image: dockertest.FakeImage(t, slowStart), binary: dockertest.Build(t, mainPackage),
				short: writeScenario(t, varied(writesOnlyScenario, "2s", "1s")),
			}
			test(m, t)
		}
	}
	together(t, tests)
}

const withoutReaper = "Going on without testcontainers' reaper"

func (m makeTest) everyFault(t *testing.T) {
	run := startMake(t, m.binary, "bench", m.short, worstLaptop(t, m.image)...)
	run.expect(t, result.TargetEmulator, "Pulled", withoutReaper)
	dockertest.AssertNoContainers(t, m.image)
}

func (m makeTest) reaper(t *testing.T) {
	t.Run("works", func(t *testing.T) {
		reaper := dockertest.Image(t, "cosmos-loadgen/loadgen/internal/testsupport/fakegateway/cmd/fakereaper", nil)
		run := startMake(t, m.binary, "bench", m.short, laptop(t, dockertest.Faults{}, m.image, reaper)...)
		run.expect(t, result.TargetEmulator)
		if strings.Contains(run.printed.String(), withoutReaper) {
			t.Errorf("the reaper was not used:\n%s", &run.printed)
		}
		dockertest.AssertNoContainers(t, m.image)
		await(t, "the reaper's exit", func() bool { return len(dockertest.Containers(t, reaper)) == 0 })
	})
	t.Run("cannot be pulled", func(t *testing.T) {
		run := startMake(t, m.binary, "bench", m.short, laptop(t, dockertest.Faults{}, m.image, "")...)
		run.expect(t, result.TargetEmulator, withoutReaper)
		dockertest.AssertNoContainers(t, m.image)
	})
}

func (m makeTest) compose(t *testing.T) {
	requireCompose(t)
	startMake(t, m.binary, "bench-compose", m.short, "LOADGEN_IMAGE="+m.image).expect(t, result.TargetEndpoint)
	dockertest.AssertNoContainers(t, m.image)
}

func (m makeTest) noImage(t *testing.T) {
	const want = "Nothing was run live: the emulator's image is not on this machine, and its registry cannot be reached"
	for _, target := range []string{"bench", "bench-compose"} {
		t.Run(target, func(t *testing.T) {
			env := append(laptop(t, dockertest.Faults{}, m.image, ""), "LOADGEN_IMAGE=registry.invalid/absent:1")
			res := startMake(t, m.binary, target, m.short, env...).expect(t, result.TargetModel, dockertest.NoRoute)
			if res.Target.Note != want {
				t.Errorf("the report says %q, want %q", res.Target.Note, want)
			}
		})
	}
}

func (m makeTest) interrupted(t *testing.T) {
	long := writeScenario(t, varied(writesOnlyScenario, "2s", "2m"))
	for _, target := range []string{"bench", "bench-compose"} {
		t.Run(target, func(t *testing.T) {
			if target == "bench-compose" {
				requireCompose(t)
			}
			run := startMake(t, m.binary, target, long, "LOADGEN_IMAGE="+m.image, "LOADGEN_PULL=never")
			await(t, "a running container", func() bool {
				return dockertest.Docker(t, "ps", "--quiet", "--filter", "ancestor="+m.image) != ""
			})
			if err := syscall.Kill(-run.Process.Pid, syscall.SIGINT); err != nil {
				t.Error(err)
			}
			if err := run.Wait(); err == nil {
				t.Errorf("make succeeded:\n%s", &run.printed)
			}
			dockertest.AssertNoContainers(t, m.image)
		})
	}
}

func await(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Errorf("gave up waiting for %s", what)
			return
		}
	}
}
