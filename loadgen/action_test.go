package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/goccy/go-yaml"

	"cosmos-loadgen/loadgen/internal/testsupport/dockertest"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

// application is a repository that uses the Action.
type application struct {
	t   *testing.T
	dir string
	// scenarios is the Action's input of that name.
	scenarios string
}

const applicationScenario = "our $(cosmos)/app.yaml"

// actionHasBuilt lets only the first run of the Action link loadgen. In the others a stand-in for go copies it.
var actionHasBuilt atomic.Bool

func (a application) git(args ...string) {
	a.t.Helper()
	settings := []string{"-C", a.dir, "-c", "user.name=test", "-c", "user.email=test@example.com",
		"-c", "commit.gpgsign=false"}
	if out, err := exec.Command("git", append(settings, args...)...).CombinedOutput(); err != nil {
		a.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

// newApplication skips the test where the Action's script cannot run.
func newApplication(t *testing.T, scenarios string) application {
	t.Helper()
	scenariotest.Long(t)
	for _, tool := range []string{"bash", "git"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skip("this needs", tool)
		}
	}
	return application{t, t.TempDir(), scenarios}
}

func (a application) commit(name, text string) {
	a.t.Helper()
	file := filepath.Join(a.dir, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		a.t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		a.t.Fatal(err)
	}
	a.git("add", ".")
	a.git("commit", "-m", "Change the scenario")
}

// expect runs the script steps of action.yml as a runner would, and returns the folder that would be uploaded.
func (a application) expect(baseline string, env []string, status int, texts ...string) string {
	t := a.t
	t.Helper()
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				Run       string
				Env, With map[string]string
			}
		}
	}
	if err := yaml.Unmarshal([]byte(readText(t, "../action.yml")), &action); err != nil {
		t.Fatal(err)
	}
	values := []string{"${{ runner.temp }}", t.TempDir(), "${{ inputs.baseline }}", baseline,
		"${{ inputs.scenarios }}", a.scenarios + "\n"}
	for name, input := range action.Inputs {
		values = append(values, "${{ inputs."+name+" }}", input.Default)
	}
	expand := strings.NewReplacer(values...).Replace
	root, _ := filepath.Abs("..")
	summary := writeFile(t, "summary.md", "")
	uploaded := ""
	for _, step := range action.Runs.Steps {
		if step.Run == "" {
			uploaded = expand(step.With["path"])
			continue
		}
		if strings.Contains(step.Run, "${{") {
			t.Errorf("a value is pasted into the script %q", step.Run)
		}
		cmd := exec.Command("bash", "-e", "-o", "pipefail", "-c", step.Run)
		cmd.Dir = a.dir
		cmd.Env = append(append(cmd.Environ(), env...), "GITHUB_ACTION_PATH="+root, "GITHUB_STEP_SUMMARY="+summary,
			"LOADGEN_NO_WHAT_IFS=true")
		if actionHasBuilt.Swap(true) {
			built := dockertest.Build(t, mainPackage)
			cmd.Env = append(cmd.Env, `BASH_FUNC_go%%=() { cp "$BUILT" "$6"; }`, "BUILT="+built)
		}
		for name, value := range step.Env {
			cmd.Env = append(cmd.Env, name+"="+expand(value))
		}
		if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != status {
			t.Fatalf("against %s the status is %d, want %d:\n%s", baseline, cmd.ProcessState.ExitCode(), status, out)
		}
	}
	written := strings.ReplaceAll(readText(t, summary), `\`, "")
	for _, text := range texts {
		if !strings.Contains(written, text) {
			t.Errorf("against %s the summary lacks %q:\n%s", baseline, text, written)
		}
	}
	return uploaded
}

func TestTheActionFailsTheBadCommitAndSaysWhy(t *testing.T) {
	t.Parallel()
	good := readText(t, "testdata/gate.yaml")
	app := newApplication(t, applicationScenario)
	app.git("init", "--initial-branch=main")
	app.commit(applicationScenario, good)

	// The stand-in for gh has one earlier run once NIGHTS names its artifact.
	gh := writeFile(t, "gh", `#!/bin/sh
if [ "$1" = api ]; then echo "${NIGHTS:+7}"; else cp -R "$NIGHTS" "$GATE_OUT"; fi
`)
	if err := os.Chmod(gh, 0o755); err != nil {
		t.Fatal(err)
	}
	github := []string{"GITHUB_REPOSITORY=our/app",
		"PATH=" + filepath.Dir(gh) + string(os.PathListSeparator) + os.Getenv("PATH")}
	first := app.expect("last-night", github, statusPassed, "# loadgen passed", "there is no earlier night")
	nights, _ := filepath.Glob(filepath.Join(first, "*Z"))
	if len(nights) != 1 || os.Rename(nights[0], filepath.Join(first, "2020-01-01T000000Z")) != nil {
		t.Fatalf("the artifact's nights are %v", nights)
	}

	app.git("checkout", "-b", "larger-items")
	app.commit(applicationScenario, strings.Replace(good, "1KB", "3KB", 1))
	why := []string{"# loadgen failed", "items.size was 1KB, and is 3KB", "RU/s needed", "regression"}
	// A runner's checkout holds one commit, so the base has to be fetched.
	checkout := newApplication(t, applicationScenario)
	checkout.git("clone", "--depth=1", "file://"+app.dir, ".")
	checkout.expect("main", nil, statusGateFailed, why...)

	second := app.expect("last-night", append(github, "NIGHTS="+first), statusGateFailed, why...)
	if !strings.Contains(readText(t, filepath.Join(second, "index.html")), "2 nights. 1 changed") {
		t.Error("the artifact's index lacks the trend")
	}
}

func TestTheActionPassesScenariosThatTheBaselineLacks(t *testing.T) {
	t.Parallel()
	passed := []string{"# loadgen passed", "the baseline has none of these scenarios"}
	app := newApplication(t, "cosmos")
	app.git("init", "--initial-branch=main")
	app.commit("cosmos/README.md", "Our scenarios.")
	app.commit("cosmos/first.yaml", steadyScenario)
	app.expect("HEAD~1", nil, statusPassed, passed...)

	app.git("rm", "cosmos/first.yaml")
	app.commit("cosmos/second.yaml", steadyScenario)
	app.commit("cosmos/third.YML", steadyScenario)
	app.expect("HEAD~2", nil, statusPassed, passed...)
}
