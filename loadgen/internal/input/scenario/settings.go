package scenario

import (
	"cmp"
	"fmt"
	"hash"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/note"
)

// parser reads typed settings from nodes and collects what is wrong with them. Its readers take a nil node for an
// absent setting, and return the default for that and for a bad one, so that reading goes on to the next error.
type parser struct {
	file     string
	errs     Errors
	scenario *Scenario
	// root is nil while a key is read on its own.
	root *node
	// named takes the content of the files that the scenario names, for its digest.
	named hash.Hash
}

func (p *parser) failAt(line int, format string, args ...any) {
	const maxErrors = 200
	err := Error{File: p.file, Line: line, Cause: fmt.Sprintf(format, args...)}
	if len(p.errs) < maxErrors && !slices.Contains(p.errs, err) {
		p.errs = append(p.errs, err)
	}
}

func (p *parser) fail(n *node, format string, args ...any) { p.failAt(n.line, format, args...) }

func (p *parser) warn(n *node, warning note.Note) {
	warning.Where = fmt.Sprint("Line ", n.line)
	p.scenario.Note(warning)
}

// entries returns the entries of a map whose names the user chooses.
func (p *parser) entries(n *node, most int) []entry {
	switch {
	case n == nil:
	case n.kind != mapNode:
		p.fail(n, "%s must be a map of names and values, as in {name: value}", n.label)
	case len(n.entries) > most:
		p.fail(n, "%s has %d entries; the most is %d", n.label, len(n.entries), most)
		n.partial = true
		return n.entries[:most]
	default:
		return n.entries
	}
	return nil
}

// settings checks that n is a map of known settings.
func (p *parser) settings(n *node, known []string) {
	for _, e := range p.entries(n, maxNodes) {
		if !slices.Contains(known, e.key.text) {
			p.fail(e.key, "unknown setting %q in %s; %s", e.key.text, n.label, Suggest(e.key.text, known))
			n.misspelt = append(n.misspelt, nearest(e.key.text, known))
		}
	}
}

// require returns a setting that must be there.
func (p *parser) require(n *node, name string) *node {
	value := n.get(name)
	if value == nil && n != nil && n.kind == mapNode && !n.meant(name) {
		p.fail(n, "%s needs %q", n.label, name)
	}
	return value
}

// list returns a list's items. A single value is a list of one.
func (p *parser) list(n *node) []*node {
	switch {
	case n == nil:
		return nil
	case n.kind == listNode:
		return n.items
	default:
		return []*node{n}
	}
}

func (p *parser) isScalar(n *node) bool {
	switch {
	case n == nil:
	case n.kind != scalarNode:
		p.fail(n, "%s must be a single value", n.label)
	case n.isBlank():
		p.fail(n, "%s has no value", n.label)
	default:
		return true
	}
	return false
}

func read[T any](p *parser, n *node, fallback T, parse func(string) (T, error)) T {
	if !p.isScalar(n) {
		return fallback
	}
	value, err := parse(n.text)
	if err != nil {
		p.fail(n, "%s is %q: %v", n.label, n.text, err)
		return fallback
	}
	return value
}

func (p *parser) text(n *node, fallback string) string {
	return read(p, n, fallback, func(text string) (string, error) { return text, nil })
}

func (p *parser) flag(n *node) bool {
	return slices.Contains([]string{"true", "yes", "on"}, choice(p, n, "false", "true", "yes", "no", "on", "off"))
}

// choice reads one of a few words. The first is the default.
func choice[T ~string](p *parser, n *node, words ...T) T {
	plain := strings.NewReplacer("-", "", "_", "", " ", "")
	return read(p, n, words[0], func(text string) (T, error) {
		for _, word := range words {
			if plain.Replace(tidy(text)) == plain.Replace(string(word)) {
				return word, nil
			}
		}
		return "", fmt.Errorf("%s", Suggest(text, namesOf(words, func(w T) string { return string(w) })))
	})
}

func (p *parser) number(n *node, fallback, least, most float64) float64 {
	return read(p, n, fallback, func(text string) (float64, error) {
		number, err := ParseCount(text)
		if err == nil && (number < least || number > most) {
			err = fmt.Errorf("it must lie between %s and %s", humanize.Commaf(least), humanize.Commaf(most))
		}
		return number, err
	})
}

func (p *parser) whole(n *node, fallback, least, most float64) float64 {
	number := p.number(n, fallback, least, most)
	if math.Abs(number-math.Round(number)) > 1e-6 {
		p.fail(n, "%s is %q: it must be a whole number", n.label, n.text)
	}
	return math.Round(number)
}

func (p *parser) share(n *node, fallback float64) float64 { return read(p, n, fallback, parseShare) }

// part reads one of the shares of a whole. A bad one is NaN, so that the sum is not reported as well.
func (p *parser) part(n *node) float64 {
	if n == nil {
		return 0
	}
	return p.share(n, math.NaN())
}

// span reads a duration of at least a millisecond.
func (p *parser) span(n *node, fallback time.Duration) time.Duration {
	span := read(p, n, fallback, ParseDuration)
	if span < time.Millisecond && span != fallback {
		p.fail(n, "%s is %q: it must be at least 1ms", n.label, n.text)
		return cmp.Or(fallback, time.Millisecond)
	}
	return span
}

// oneOf reads a name and returns its index in names, or -1.
func (p *parser) oneOf(n *node, what string, names []string) int {
	if !p.isScalar(n) {
		return -1
	}
	index := slices.Index(names, n.text)
	if index < 0 {
		p.fail(n, "no %s is named %q; %s", what, n.text, Suggest(n.text, names))
	}
	return index
}

// shareTolerance lets three times 33.33% pass for a whole.
const shareTolerance = 0.0005

// normalize checks that shares make a whole, and scales them to make it exactly.
func (p *parser) normalize(n *node, what string, shares []*float64) {
	sum := 0.0
	for _, share := range shares {
		sum += *share
	}
	if math.Abs(sum-1) > shareTolerance && !n.partial {
		p.fail(n, "the shares of %s add up to %s, not 100%%", what, sumText(sum))
		return
	}
	for _, share := range shares {
		*share /= sum
	}
}

// sumText keeps the places that tell a sum of shares from 100%.
func sumText(sum float64) string { return format.Decimals(100*sum, 4) + "%" }
