package fit

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/keytext"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/input/table"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// Options says what scenario to write.
type Options struct {
	// Path is where it will be saved, since it names its trace relative to that.
	Path string
	// Fit asks for fitted fields even where the rows have times. Anonymize does too, and leaves real values out.
	Fit, Anonymize bool
}

// Replays reports whether the scenario replays the file.
func (p *Profile) Replays(options Options) bool {
	// Rows that are documents, or that have queries added to them, are not the traffic.
	isTraffic := !p.hasOwn || len(p.own.Queries) == 0 && (p.Operation != nil || p.AzureLog)
	return isTraffic && p.Time != nil && !options.Fit && !options.Anonymize
}

// NamesSample reports whether the scenario has the file as its items.sample.
func (p *Profile) NamesSample(options Options) bool { return p.isSample && !options.Anonymize }

// draft is a scenario whose pace is not settled yet.
type draft struct {
	*Profile
	Options
	speed  float64
	maxGap time.Duration
}

// Scenario writes a scenario, and has run through its traffic before it returns it. It states no throughput, so that
// each key is sized.
func (p *Profile) Scenario(ctx context.Context, options Options) (string, error) {
	if err := p.File.DoubtHeader(); err != nil && options.Anonymize {
		return "", err // field names are not anonymized, so a row taken for them would be given away
	}
	d := &draft{Profile: p, Options: options, speed: 1}
	if p.Replays(options) {
		for _, f := range []*Field{p.Time, p.Size, p.RU} {
			if f != nil && f.faults.Err() != nil {
				return "", f.faults.Err()
			}
		}
		d.speed = d.speedFor(d.cutGaps())
	}
	s, err := scenario.Parse(d.Path, strings.NewReader(d.text()))
	if err != nil {
		return "", err
	}
	s, _, err = traffic.New(s)
	if err != nil {
		return "", err
	}
	if s.Trace != nil {
		d.speed = d.speedFor(s.Trace.Seconds * d.speed)
	}
	return d.text(), ctx.Err()
}

// existing stays at the rows where there are queries. More items among the same values would multiply every query's
// results, and that guess alone would decide against the key that serves them.
func (d *draft) existing() float64 {
	if len(d.own.Queries) > 0 && d.Operation == nil {
		return float64(d.File.Rows)
	}
	return float64(max(d.File.Rows, 10_000))
}

func (d *draft) itemBytes() float64 {
	if d.AzureLog {
		return cosmos.KB
	}
	return d.ItemBytes()
}

func (d *draft) text() string {
	body := d.body()
	t := new(text)
	switch {
	case d.Replays(d.Options):
		t.line("# Replays a file, one operation a row.")
	case d.NamesSample(d.Options):
		t.line("# Fitted to %d documents, which it needs as its sample.", d.File.Rows)
	default:
		t.line("# Fitted to %d rows, and runs without them.", d.File.Rows)
	}
	t.line("\n# The report names these as guesses. Strike each from the list once you have put in your own figure.")
	t.line("guessed: [%s]", strings.Join(body.guessed, ", "))
	return t.String() + body.String()
}

func (d *draft) body() *text {
	t := new(text)
	d.writeContainer(t)
	d.writePolicy(t)
	if d.Replays(d.Options) {
		d.writeTrace(t)
	}
	d.writeItems(t)
	if !d.Replays(d.Options) {
		d.writeFields(t)
	}
	d.writeOperations(t)
	if !d.Replays(d.Options) {
		d.writeLoad(t)
	}
	if ttl := d.own.Container.TTLSeconds; ttl > 0 {
		t.line("\ngrowth:")
		span := fmt.Sprintf("%.0fs", ttl)
		if math.Mod(ttl, daySeconds) == 0 {
			span = fmt.Sprintf("%.0fd", ttl/daySeconds)
		}
		t.explained("the container's own; add per_day to have its growth judged", "  ttl: %s", span)
	}
	t.line("\nkeys:")
	for _, key := range d.Keys() {
		t.line("  %s: %s", keytext.Scalar(key.Name), key.Expression)
	}
	if d.ownKey != nil || d.showsStrain() && d.Replays(d.Options) && d.Keys()[0].Name == currentKey {
		t.line("")
		t.explained("the key that the container has", "chosen: %s", keytext.Scalar(d.Keys()[0].Name))
	}
	return t
}

func (d *draft) writeItems(t *text) {
	indexed := min(max(1, d.File.Values/d.File.Rows), 100_000)
	t.line("\nitems:")
	switch {
	case d.NamesSample(d.Options):
		t.explained("gives size and indexed values", "  sample: %s", keytext.Scalar(relative(d.Path, d.File.Path)))
	case d.AzureLog:
		t.guess("items.size", "the log does not say", "  size: %.0fB", d.itemBytes())
		indexed = 15
	case d.Size != nil && d.Replays(d.Options): // the column gives each row its own
	case d.Size != nil:
		t.explained("the mean of the size column", "  size: %.0fB", d.itemBytes())
	case d.storedMark != nil:
		t.explained("the mean document", "  size: %.0fB", d.itemBytes())
	default:
		t.guess("items.size", "the mean row, as JSON", "  size: %.0fB", d.itemBytes())
	}
	if !d.NamesSample(d.Options) {
		t.guess("items.indexed", "by default every value is indexed", "  indexed: %d", indexed)
	}
	t.guess("items.existing", "items that are stored already", "  existing: %.0f", d.existing())
	switch within := list(names(d.IDWithin)); {
	case d.IDWithin == nil:
	case d.given.IDWithin != "":
		t.line("  id_within: %s", within)
	default:
		t.guess("items.id_within", "ids repeat in the rows, but not within this", "  id_within: %s", within)
	}
}

// operations returns the operation column's words, one for each way of spelling it, and their shares.
func (d *draft) operations() (words []string, shares []float64) {
	for _, word := range slices.Sorted(slices.Values(d.Operation.spellings)) {
		if table.Match(words, word) < 0 {
			words = append(words, word)
		}
	}
	shares = make([]float64, len(words))
	for _, c := range d.Operation.ranked {
		shares[table.Match(words, c.value.Str)] += float64(c.count) / float64(d.Sampled)
	}
	return words, shares
}

func (d *draft) writeOperations(t *text) {
	t.line("\noperations:")
	known := names(d.keyFields())
	if d.Operation == nil && len(d.own.Queries) > 0 {
		t.guess("operations", "new items", "  write: {kind: create, share: %s%s}",
			percent(1-guessedQueryShare), d.meanCharge(scenario.Create, ""))
		d.writeQueries(t, guessedQueryShare, []string{"write"})
		return
	}
	if d.Operation == nil {
		t.guess("operations", "every row is a new item", "  write: {kind: create%s}",
			d.meanCharge(scenario.Create, ""))
		if len(known) > 0 {
			t.line("  # Writes alone favour the most even key. Add what you read, with shares that make " +
				"100%% together:")
			t.line("  # find: {kind: query, share: 20%%, where: %s, limit: 20}", list(known[:1]))
		}
		return
	}
	words, shares := d.operations()
	if len(d.own.Queries) > 0 {
		d.writeQueries(t, yieldToQueries(words, shares), words)
	}
	for i, word := range words {
		kind, _ := kindIn(word)
		if kind == scenario.Query && len(d.own.Queries) > 0 {
			continue
		}
		_, isPlainVerb := kindOf(word)
		settings, comment := "", ""
		if !isPlainVerb {
			comment = "a guess at the kind"
			t.mark("operations.kind")
		}
		switch {
		case kind == scenario.Query && d.AzureLog:
			settings = ", where: " + list(known)
			if d.Replays(d.Options) || !d.ByCharge {
				settings += ", matches: 1"
			}
		case kind == scenario.Query:
			settings = ", where: " + list(known[:min(1, len(known))]) + ", limit: 20"
			comment = "a guess at the filter"
			t.mark("operations.where")
		case kind == scenario.Read || kind == scenario.Patch || kind == scenario.Delete:
			settings = ", knows: " + list(append([]string{"id"}, known...))
			comment = "a guess: drop what the caller does not have"
			t.mark("operations.knows")
		}
		if !d.Replays(d.Options) {
			settings = ", share: " + percent(shares[i]) + settings + d.meanCharge(kind, word)
		}
		if d.Anonymize && !isPlainVerb {
			word = alias("operation", i)
		}
		t.explained(comment, "  %s: {kind: %s%s}", keytext.Scalar(word), kind, settings)
	}
}
