package reports

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Anonymize returns a copy of the result in which each real value is replaced by the same alias wherever it occurs.
// The figures are untouched, and the copy shares their slices with r.
func Anonymize(r *Result) *Result {
	a := newAliases()
	for _, v := range r.Scenario.NamedValues {
		a.learnNamed(v)
	}
	scenario := parseScenario(r.Scenario.Text, a)
	a.learnPlaces(r)
	for _, word := range shellWord.FindAllString(r.Run.Command, -1) {
		if path := strings.Trim(word[strings.LastIndex(word, "=")+1:], `'"`); filePath.MatchString(path) {
			a.hide(path, hidden)
		}
	}
	// A value that only the last key shows may occur in the first one's name, so the first pass only learns.
	mapped(r.Keys, a.key)
	a.seal()

	out := *r
	out.Keys = mapped(r.Keys, a.key)
	out.Problems = mapped(r.Problems, a.prose)

	s := &out.Scenario
	s.Name, s.Description, s.Text = a.text(s.Name), "", scenario.anonymized(a)
	// The real digest would confirm a guess at the values.
	s.Digest = fmt.Sprintf("%x", sha256.Sum256([]byte(s.Text)))
	s.Guesses, s.NamedValues = mapped(s.Guesses, a.prose), a.values(s.NamedValues)
	s.Phases = mapped(s.Phases, func(p Phase) Phase { p.Name = a.text(p.Name); return p })

	v := &out.Verdict
	v.Best, v.Chosen = changed(v.Best, a.text), changed(v.Chosen, a.text)
	v.Ties, v.Ranking = mapped(v.Ties, a.text), mapped(v.Ranking, a.text)

	out.Target.Endpoint, out.Target.Note = "", a.prose(out.Target.Note)
	if isPrivateImage(out.Target.Image) {
		out.Target.Image = ""
	}
	out.Run.Label, out.Run.Anonymized = a.text(r.Run.Label), true
	out.Run.Command = a.command(r.Run.Command, FileStem(s.Name)+".yaml")
	return &out
}

func isPrivateImage(image string) bool { return !strings.HasPrefix(image, "mcr.microsoft.com/") }

func changed[T any](p *T, f func(T) T) *T {
	if p == nil {
		return nil
	}
	return new(f(*p))
}

func (a *aliases) key(k Key) Key {
	k.Name, k.Expression, k.Paths = a.text(k.Name), a.text(k.Expression), mapped(k.Paths, a.text)
	k.Figures = a.figures(k.Figures)
	k.Live, k.ModelAtScale, k.Predicted = changed(k.Live, a.figures), changed(k.ModelAtScale, a.figures), changed(k.Predicted, a.figures)
	k.Reasons = mapped(k.Reasons, func(r Reason) Reason {
		r.Phase, r.Operation, r.Subject = a.text(r.Phase), a.text(r.Operation), a.text(r.Subject)
		r.Fields, r.HotValue = mapped(r.Fields, a.text), a.values(r.HotValue)
		return r
	})
	k.Sizing = changed(k.Sizing, func(s Sizing) Sizing { s.Need = a.need(s.Need); return s })
	k.Growth = changed(k.Growth, func(g Growth) Growth {
		g.LargestValue, g.Horizon = a.values(g.LargestValue), changed(g.Horizon, a.need)
		return g
	})
	k.Exit = changed(k.Exit, func(e Exit) Exit { e.To = a.text(e.To); return e })
	return k
}

func (a *aliases) figures(f Figures) Figures {
	// An EPK is an unsalted hash, which gives away any value that can be guessed.
	f.HotValues = mapped(f.HotValues, func(h HotValue) HotValue { h.Value, h.EPK = a.values(h.Value), ""; return h })
	f.ByOperation = mapped(f.ByOperation, func(o OperationFigures) OperationFigures { o.Name = a.text(o.Name); return o })
	f.ByPhase = mapped(f.ByPhase, func(p PhaseFigures) PhaseFigures { p.Name = a.text(p.Name); return p })
	f.Errors = maps.Clone(f.Errors)
	return f
}

func (a *aliases) need(n Need) Need {
	n.Obstacle = changed(n.Obstacle, func(o Obstacle) Obstacle {
		o.Value, o.Phase = a.values(o.Value), a.text(o.Phase)
		return o
	})
	return n
}

var (
	// shellWord is one argument, quotes and all.
	shellWord = regexp.MustCompile(`(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|\S)+`)
	filePath  = regexp.MustCompile(`\pL.*[/\\]|[/\\].*\pL|\.(yaml|yml|json)$`)
	// address is a URL, an IPv4 address or an absolute path, as errors quote them.
	address = regexp.MustCompile(`\w+://[^\s"']+|\b\d{1,3}(?:\.\d{1,3}){3}\b|\B(?:/[^\s/"':]+){2,}|\b[A-Za-z]:\\[^\s"']+`)

	// plainFlags take a value that tells nothing, namingFlags one made of the scenario's names, and switches none.
	plainFlags  = []string{"--seed", "--scale", "--load", "--throttle", "--pull", "--shard", "--start-at", "--auth"}
	namingFlags = []string{"--keys", "--chosen", "--label"}
	switches    = []string{"--yes", "--anonymize"}
	targetKinds = []string{"model", "emulator", "auto"}
)

// prose also hides the addresses that a server's or the system's error may carry.
func (a *aliases) prose(text string) string { return a.text(address.ReplaceAllString(text, hidden)) }

// command keeps the flags, and of their values only those that are known to be harmless.
func (a *aliases) command(command, scenarioFile string) string {
	words := shellWord.FindAllString(command, -1)
	pending := ""
	for i, word := range words {
		flag, value, joined := strings.Cut(word, "=")
		switch {
		case i == 0:
			words[i] = "loadgen"
		case i == 1 && (word == "run" || word == "merge"), slices.Contains(switches, word):
		case strings.HasPrefix(word, "--") && joined:
			words[i], pending = flag+"="+a.flagValue(flag, value), ""
		case strings.HasPrefix(word, "--"):
			pending = word
		case pending != "":
			words[i], pending = a.flagValue(pending, word), ""
		default:
			words[i] = scenarioFile
		}
	}
	return strings.Join(words, " ")
}

func (a *aliases) flagValue(flag, value string) string {
	switch {
	case slices.Contains(plainFlags, flag), flag == "--target" && slices.Contains(targetKinds, value):
		return value
	case slices.Contains(namingFlags, flag):
		return a.text(value)
	}
	return hidden
}
