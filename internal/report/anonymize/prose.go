package anonymize

import (
	"regexp"
	"slices"
	"strings"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
)

// ownPhrases is the allow-list of problems, notes and guesses. No pattern has room for anything but our own words and
// figures, since what a server or a row says cannot be known and so cannot be searched for.
var ownPhrases = regexp.MustCompile(strings.ReplaceAll(strings.Join([]string{
	`The run was interrupted`,
	`The run ended early`,
	`The generator fell behind(?:, with every connection waiting for the server)?`,
	`#% of the requests to the server failed with errors other than 429`,
	`The server answered # of the # requests that reached it with 429s of its own, which say nothing of the keys`,
	`Their retries lengthen live latency and draw on the governor's budgets`,
	`the server stopped serving`,
	`the server answered [1-5]\d\d\b`,

	`Nothing was run live`,
	`The run ended before this scenario (?:had run on the emulator|was measured live)`,
	`The live run was skipped, because the server failed in an earlier scenario`,
	`After this failure the later scenarios were skipped`,
	`This is shard # of #, which has no verdict of its own`,
	`The figures are the sum of # shards`,
	`The server's layout is not the scenario's`,

	`The (?:item size|number of indexed values in an item|growth horizon) was not given; #(?: KB| years)? is assumed`,
	`The charge of the aggregate`,
	`# RU for each # matches is assumed`,
	`The trace has # columns; # are kept as fields`,
	`The trace's rows were put in order of time; # of # came late`,
	`The trace's times are whole (?:second|minute|hour|day)s`,
	`The replay lasts # days, and so would a live run`,
	`Idle gaps longer than [\d.hms]+ were cut to that`,
	`Rows with an empty PartitionKey count as the missing value`,
	`The log names # ranges, and the container has # partitions, so the logged ranges are not used`,
	`The logged ranges do not fit their values' hashes: the container may use hash version 1`,
	`Demand is estimated: the log's # refused requests were added`,
	`The log holds only the RU that were served, so under every key needs and costs are lower bounds`,
	`The log does not say what throughput the container has, so no pass here says that it is healthy`,
	`The log's rows are taken for sums`,
	`The log's sums are over # seconds, which hides shorter peaks`,
	`#% of the RU served(?:, on Azure's range \d+)?`,
	`Line # of the file was taken for the header`,
	`Lines that repeat the file's header were passed over`,
	`The rows were found in`,
	`Lists beside the rows were passed over`,
	`Warning: a spreadsheet seems to have rounded the long numbers`,
	`Only the first # properties that the file names were read`,
	leftOut,
}, "|"), "#", `\d[\d.,]*`))

const leftOut = "Left out, since it may quote data"

// ownWords keeps the phrases of a text that are known to be ours.
func (*aliases) ownWords(text string) string {
	phrases := ownPhrases.FindAllString(text, -1)
	if len(phrases) == 0 {
		return leftOut + "."
	}
	return strings.Join(phrases, " … ") + "."
}

var (
	// shellWord is one argument, quotes and all.
	shellWord = regexp.MustCompile(`(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|\S)+`)
	flagName  = regexp.MustCompile(`^--[a-z][a-z-]*$`)

	// plainFlags take a value that tells nothing, namingFlags one made of the scenario's names, and switches none.
	// Any other flag's value is hidden.
	plainFlags = []string{
		"--seed", "--scale", "--load", "--for", "--throttle", "--pull", "--shard", "--start-at", "--auth",
		"--concurrency",
	}
	namingFlags = []string{"--keys", "--chosen"}
	switches    = []string{"--yes", "--anonymize", "--no-sizing"}
	targetKinds = []string{"model", "emulator", "auto"}
)

// command keeps the flags, and of their values only those that are known to be harmless.
func (a *aliases) command(command string) string {
	words := shellWord.FindAllString(command, -1)
	pending := ""
	for i, word := range words {
		flag, value, joined := strings.Cut(word, "=")
		switch {
		case i == 0:
			words[i] = "loadgen"
		case i == 1 && (word == "run" || word == "merge"):
		case pending != "" && i < len(words)-1 && !flagName.MatchString(flag):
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
	case flag == "--label":
		return a.text(value)
	}
	return hidden
}
