package fit

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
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
	// guessed lists the settings that were written as guesses.
	guessed []string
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
func (d *draft) existing() int64 {
	if len(d.own.Queries) > 0 && d.Operation == nil {
		return d.File.Rows
	}
	return max(d.File.Rows, 10_000)
}

// guess marks a value that the file gave no grounds for.
func (d *draft) guess(setting string, value *document.Node, comment string) *document.Node {
	d.mark(setting)
	return value.Comment("a guess: " + comment)
}

func (d *draft) mark(setting string) { d.guessed = append(d.guessed, setting) }

func (d *draft) text() string {
	d.guessed = nil
	body := d.body()
	head := document.BlockMap()
	switch {
	case d.Replays(d.Options):
		head.Remark("Replays a file, one operation a row.")
	case d.NamesSample(d.Options):
		head.Remark(fmt.Sprintf("Fitted to %d documents, which it needs as its sample.", d.File.Rows))
	default:
		head.Remark(fmt.Sprintf("Fitted to %d rows, and runs without them.", d.File.Rows))
	}
	head.Remark("",
		"The report names these as guesses. Strike each from the list once you have put in your own figure.")
	head.Add("guessed", document.Texts(list.Distinct(d.guessed)...))
	return document.Layout{CommentColumn: 30}.Write(head.Over(body))
}

func (d *draft) body() *document.Node {
	root := document.BlockMap().AddSection("container", d.container())
	if d.Replays(d.Options) {
		root.AddSection("trace", d.trace())
	}
	root.AddSection("items", d.items())
	root.AddSection("operations", d.operations())
	if !d.Replays(d.Options) {
		root.AddSection("load", document.BlockList(d.phase()))
	}
	if seconds := d.own.Container.TTLSeconds; seconds > 0 {
		ttl := document.Plainf("%.0fs", seconds)
		if math.Mod(seconds, daySeconds) == 0 {
			ttl = document.Plainf("%.0fd", seconds/daySeconds)
		}
		ttl.Comment("the container's own; add per_day to have its growth judged")
		root.AddSection("growth", document.BlockMap().Add("ttl", ttl))
	}
	keys := document.BlockMap()
	for _, key := range d.Keys() {
		keys.Add(key.Name, document.Verbatim(key.Expression))
	}
	root.AddSection("keys", keys)
	if first := d.Keys()[0].Name; d.ownKey != nil || d.showsStrain() && d.Replays(d.Options) && first == currentKey {
		root.AddSection("chosen", document.Text(first).Comment("the key that the container has"))
	}
	return root
}

func (d *draft) container() *document.Node {
	n, auto := document.BlockMap(), document.Plain("auto")
	switch own := d.own.Container; {
	case own.Throughput > 0:
		n.Add("mode", document.Plain(own.Mode))
		n.Add("throughput", document.Plainf("%.0f", own.Throughput).Comment("the container's own"))
	case d.AzureLog:
		n.Add("throughput", auto.Comment("the log does not say: put in your container's RU/s, and its mode"))
	default:
		n.Add("mode", document.Plain(scenario.AutoMode))
		n.Add("throughput", auto.Comment("each key gets the container that it needs; or put in your mode and RU/s"))
	}
	if d.AzureLog && d.field(table.LogRange) != nil && d.log.RangeCount() > 0 {
		ranges := document.Plain(min(d.log.RangeCount(), scenario.MaxPartitions))
		n.Add("partitions", ranges.Comment("the ranges that the log names; one without traffic is not among them"))
	}
	if d.AzureLog && !d.Replays(d.Options) {
		n.Remark("The load is what was served. If the container was throttled, every need is a lower bound.")
	}
	if policy := d.own.Container.Policy; policy != nil {
		n.Add("indexing", d.indexing(policy))
	}
	return n
}

func (d *draft) items() *document.Node {
	n := document.BlockMap()
	size := document.Plainf("%.0fB", d.ItemBytes())
	indexed := min(max(1, d.File.Values/d.File.Rows), 100_000)
	switch {
	case d.NamesSample(d.Options):
		n.Add("sample", document.Text(relative(d.Path, d.File.Path)).Comment("gives size and indexed values"))
	case d.AzureLog:
		n.Add("size", d.guess("items.size", document.Plainf("%.0fB", float64(cosmos.KB)), "the log does not say"))
		indexed = 15
	case d.Size != nil && d.Replays(d.Options): // the column gives each row its own
	case d.Size != nil:
		n.Add("size", size.Comment("the mean of the size column"))
	case d.storedMark != nil:
		n.Add("size", size.Comment("the mean document"))
	default:
		n.Add("size", d.guess("items.size", size, "the mean row, as JSON"))
	}
	if !d.NamesSample(d.Options) {
		n.Add("indexed", d.guess("items.indexed", document.Plain(indexed), "by default every value is indexed"))
	}
	n.Add("existing", d.guess("items.existing", document.Plain(d.existing()), "items that are stored already"))
	switch within := document.Texts(names(d.IDWithin)...); {
	case d.IDWithin == nil:
	case d.given.IDWithin != "":
		n.Add("id_within", within)
	default:
		n.Add("id_within", d.guess("items.id_within", within, "ids repeat in the rows, but not within this"))
	}
	if !d.Replays(d.Options) {
		n.Add("fields", d.fields())
	}
	return n
}

// operationWords returns the operation column's words, one for each way of spelling it, and their shares.
func (d *draft) operationWords() (words []string, shares []float64) {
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

func (d *draft) operations() *document.Node {
	if d.Operation == nil {
		return d.guessedOperations()
	}
	n := document.BlockMap()
	words, shares := d.operationWords()
	if len(d.own.Queries) > 0 {
		d.addQueries(n, yieldToQueries(words, shares), words)
	}
	for i, word := range words {
		if kind, _ := kindIn(word); kind == scenario.Query && len(d.own.Queries) > 0 {
			continue
		}
		name := word
		if _, isPlainVerb := kindOf(word); d.Anonymize && !isPlainVerb {
			name = alias("operation", i)
		}
		n.Add(name, d.operation(word, shares[i]))
	}
	return n
}

// guessedOperations are for rows that name none.
func (d *draft) guessedOperations() *document.Node {
	n := document.BlockMap()
	write := document.Map().Add("kind", document.Plain(scenario.Create))
	if len(d.own.Queries) > 0 {
		write.Add("share", percent(1-guessedQueryShare))
		d.addCharge(write, scenario.Create, "")
		n.Add("write", d.guess("operations", write, "new items"))
		d.addQueries(n, guessedQueryShare, []string{"write"})
		return n
	}
	d.addCharge(write, scenario.Create, "")
	n.Add("write", d.guess("operations", write, "every row is a new item"))
	if known := names(d.keyFields()); len(known) > 0 {
		n.Remark("Writes alone favour the most even key. Add what you read, with shares that make 100% together:",
			fmt.Sprintf("find: {kind: query, share: 20%%, where: %s, limit: 20}", document.Texts(known[0])))
	}
	return n
}

// operation is the one that the rows call word.
func (d *draft) operation(word string, share float64) *document.Node {
	kind, _ := kindIn(word)
	n := document.Map().Add("kind", document.Plain(kind))
	if _, isPlainVerb := kindOf(word); !isPlainVerb {
		n.Comment("a guess at the kind")
		d.mark("operations.kind")
	}
	if !d.Replays(d.Options) {
		n.Add("share", percent(share))
	}
	switch known := names(d.keyFields()); {
	case kind == scenario.Query && d.AzureLog:
		n.Add("where", document.Texts(known...))
		if d.Replays(d.Options) || !d.ByCharge {
			n.Add("matches", document.Plain(1))
		}
	case kind == scenario.Query:
		n.Add("where", document.Texts(known[:min(1, len(known))]...)).Add("limit", document.Plain(20))
		n.Comment("a guess at the filter")
		d.mark("operations.where")
	case kind == scenario.Read || kind == scenario.Patch || kind == scenario.Delete:
		n.Add("knows", document.Texts(append([]string{"id"}, known...)...))
		d.guess("operations.knows", n, "drop what the caller does not have")
	}
	d.addCharge(n, kind, word)
	return n
}
