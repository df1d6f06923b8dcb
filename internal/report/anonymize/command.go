package anonymize

import (
	"regexp"
	"slices"
	"strings"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
)

var (
	// shellWord is one argument, quotes and all.
	shellWord = regexp.MustCompile(`(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|\S)+`)
	// unquote undoes the quoting of our own command lines.
	unquote  = strings.NewReplacer(`'\''`, "'", "'", "")
	flagName = regexp.MustCompile(`^--[a-z][a-z-]*$`)

	// plainFlags take a value that tells nothing, namingFlags one made of the scenario's names, and switches none.
	// Any other flag's value is hidden.
	plainFlags = []string{
		"--seed", "--scale", "--load", "--for", "--throttle", "--pull", "--shard", "--start-at", "--auth",
		"--concurrency", "--engine", "--partitions",
	}
	namingFlags = []string{"--keys", "--chosen"}
	switches    = []string{"--yes", "--anonymize", "--no-sizing"}
	verbs       = []string{"run", "merge", "proxy"}
	targetKinds = []string{"model", "emulator", "auto"}
)

// command keeps the flags, and of their values only those that are known to be harmless.
func (a *aliases) command(command string) string {
	words := shellWord.FindAllString(command, -1)
	pending, scenarioAt := "", len(words)-1
	if slices.Index(words, "proxy") == 1 {
		scenarioAt = -1 // it takes none
	}
	for i, word := range words {
		flag, value, joined := strings.Cut(word, "=")
		switch {
		case i == 0:
			words[i] = "loadgen"
		case i == 1 && slices.Contains(verbs, word):
		case pending != "" && i != scenarioAt && !flagName.MatchString(flag):
			words[i], pending = a.flagValue(pending, word), ""
		case !flagName.MatchString(flag):
			words[i] = format.FileStem(a.text(a.scenarioName)) + ".yaml"
		case joined:
			words[i], pending = flag+"="+a.flagValue(flag, value), ""
		case slices.Contains(switches, flag):
			pending = ""
		default:
			pending = flag
		}
	}
	return strings.Join(words, " ")
}

func (a *aliases) flagValue(flag, value string) string {
	switch {
	case slices.Contains(plainFlags, flag), flag == "--target" && slices.Contains(targetKinds, value):
		return value
	case slices.Contains(namingFlags, flag):
		return strings.Join(list.Map(strings.Split(strings.Trim(value, "'"), ","), a.name), ",")
	case flag == "--set":
		return "'" + strings.ReplaceAll(a.assignment(unquote.Replace(value)), "'", `'\''`) + "'"
	case flag == "--label":
		return a.text(value)
	}
	return hidden
}
