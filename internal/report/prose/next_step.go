package prose

import (
	"regexp"
	"strings"

	"cosmos-loadgen/internal/result"
)

// NextStep is how to turn the verdict into something to deploy.
type NextStep struct {
	Text     string
	Commands []string
}

var (
	// commandWord is a word of Run.Command, with its quotes.
	commandWord = regexp.MustCompile(`(?:'[^']*'|\\.|[^\s'\\])+`)
	plainWord   = regexp.MustCompile(`^[\pL\pN_./+=%-]+$`)
)

// NextStepOf returns nil where no key can be recommended.
func NextStepOf(r *result.Result) *NextStep {
	if result.Undecided(r) || !HasGrounds(r) || len(r.Verdict.Ranking) == 0 {
		return nil
	}
	best := result.RankedKeys(r)[0]
	export := func(form string) string {
		return "loadgen export --as " + form + " --key " + plainOr(best.Name, "NAME") + " " + scenarioWords(r)
	}
	containers := "the container for " + nameOf(best) + ", with its"
	if len(best.Containers) > 0 {
		containers = "the containers of " + nameOf(best) + ", each with its"
	}
	return &NextStep{
		Text: "The first command prints " + containers + " key, modelled throughput, indexing policy and TTL; " +
			"it also takes terraform. The second prints the code that computes the key, and the values that a " +
			"query must visit; it also takes python.",
		Commands: []string{export("bicep"), export("csharp")},
	}
}

// scenarioWords name the run's scenario, with the flags that bear on what to buy.
func scenarioWords(r *result.Result) string {
	words := commandWord.FindAllString(r.Run.Command, -1)
	var kept []string
	placeholders := map[string]string{"--load": "N", "--seed": "N", "--set": "PATH=VALUE"}
	for i, flag := range words {
		if placeholder := placeholders[flag]; placeholder != "" && i+1 < len(words) {
			kept = append(kept, flag, plainOr(words[i+1], placeholder))
		}
	}
	// The key that advise finds is not in the scenario until it is pasted there.
	if r.Run.Anonymized || len(words) < 3 || words[1] != "run" {
		return strings.Join(append(kept, "SCENARIO"), " ")
	}
	return strings.Join(append(kept, plainOr(words[len(words)-1], "SCENARIO")), " ")
}

// plainOr keeps out of a command whatever some shell or markup would act on.
func plainOr(word, placeholder string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return placeholder
}
