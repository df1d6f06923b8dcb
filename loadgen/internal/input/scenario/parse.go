package scenario

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/araddon/dateparse"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/setting"
	"cosmos-loadgen/loadgen/internal/cosmos"
)

var (
	defaultStart = time.Date(2026, time.March, 30, 12, 0, 0, 0, time.UTC)
	lineEnds     = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// DefaultLimits hold where a scenario states none.
var DefaultLimits = Limits{Throttled: 0.05, Failed: 0.001}

// Parse reads a scenario. file names it in errors and gives its default name. What is wrong with the content comes
// back as Errors. The files that it names are looked for beside it. Each of set is a PATH=VALUE that
// changes one of its settings.
func Parse(file string, r io.Reader, set ...string) (*Scenario, error) {
	decoded := transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	data, err := io.ReadAll(io.LimitReader(decoded, MaxFileBytes+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	text := lineEnds.Replace(string(data))
	p := newParser(file, &Scenario{File: file, Text: text, Set: set})
	if len(data) > MaxFileBytes {
		p.failAt(1, "the file is larger than %d KB, the most that a scenario may be", MaxFileBytes>>10)
	} else if at := strings.IndexAny(text, "\x00"+string(utf8.RuneError)); at >= 0 {
		p.failAt(1+strings.Count(text[:at], "\n"), "this is not UTF-8 text; save the file as UTF-8")
	} else if root := p.readYAML(text); root != nil {
		p.readChanged(root, 0)
	}
	if len(p.errs) > 0 {
		slices.SortStableFunc(p.errs, func(a, b Error) int { return a.Line - b.Line })
		return nil, p.errs
	}
	return p.scenario, nil
}

func (p *parser) readScenario(root *document.Node) {
	s := p.scenario
	p.root, s.root = root, root
	if version := root.Get("version"); p.whole(version, 1, 1, 1e9) > FormatVersion {
		p.fail(version, "the file is version %s, and this loadgen reads up to version %d; upgrade it",
			version.Text, FormatVersion)
		return
	}
	p.settings(root, setting.Top)
	if root.Kind != document.MapKind {
		return
	}
	if root.Get("trace") != nil && !p.readTrace(root) {
		return
	}
	p.named = sha256.New()
	root.WriteCanonical(p.named)
	if s.Trace != nil {
		fmt.Fprint(p.named, s.Trace.Digest)
	}
	s.Name = p.text(root.Get("name"), strings.TrimSuffix(filepath.Base(p.file), filepath.Ext(p.file)))
	s.Description = strings.TrimSpace(p.text(root.Get("description"), ""))
	s.Seed = read(p, root.Get("seed"), 1, parseSeed)
	s.Start = read(p, root.Get("start"), defaultStart, parseStart)
	p.readGuessed(root.Get("guessed"))
	s.Client, s.Parallel = p.readClient(root.Get("client")), p.readParallel(root.Get("client").Get("parallel"))
	s.Limits = p.readLimits(root.Get("limits"), DefaultLimits)

	if s.Trace == nil {
		p.require(root, "items")
	}
	p.readItems(root.Get("items"), root.Get("growth").Get("ttl"))
	s.Container = p.readContainer(root.Get("container"), s.Items.StoredBytes())
	s.Prices = p.readPrices(root.Get("prices"), &s.Container.Account)
	p.readLog(root.Get("container"))
	p.countIndexed()
	p.readOperations(p.require(root, "operations"), root.Get("load"))
	p.readJobs(root.Get("jobs"))
	if s.Trace == nil {
		p.readLoad(p.loadOf(root))
	}
	if root.Get("designs") == nil {
		p.require(root, "keys")
	}
	p.readKeys(root.Get("keys"))
	p.readDesigns(root.Get("designs"))
	if s.Trace != nil {
		for _, d := range s.Designs {
			s.Trace.noteKeys(d)
		}
	}
	if chosen := p.oneOf(root.Get("chosen"), "key", s.KeyNames()); chosen >= 0 {
		s.Chosen = s.Designs[chosen].Name
	}
	p.readGrowth(root.Get("growth"))
	if len(p.errs) == 0 {
		p.noteUpkeep()
		p.checkJobs(root.Get("jobs"))
	}
	s.Digest = hex.EncodeToString(p.named.Sum(nil)[:8])
}

func (p *parser) readGuessed(n *document.Node) {
	guessable := setting.In(setting.Top).Get("guessed").Words
	guess := func(item *document.Node) string { return choice(p, item, guessable...) }
	p.scenario.Guessed = list.Distinct(list.Map(p.list(n), guess))
}

func parseSeed(text string) (uint64, error) {
	seed, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, errors.New("it must be a whole number, 0 or more")
	}
	return seed, nil
}

func parseStart(text string) (time.Time, error) {
	start, err := dateparse.ParseStrict(text)
	if err != nil || start.Year() < 1970 || start.Year() > 2200 {
		return start, errors.New("write it like 2026-03-30T12:00:00Z, between 1970 and 2200")
	}
	return start.UTC(), nil
}

func (p *parser) readClient(n *document.Node) cosmos.RetryPolicy {
	p.settings(n, "client")
	return cosmos.RetryPolicy{
		Retries: int(p.whole(n.Get("retries"), float64(cosmos.DefaultRetryPolicy.Retries), 0, 100)),
		MaxWait: read(p, n.Get("max_wait"), cosmos.DefaultRetryPolicy.MaxWait, ParseDuration),
	}
}

func (p *parser) readParallel(n *document.Node) int {
	if n != nil && tidy(n.Text) == "all" {
		return 0
	}
	return int(p.whole(n, 0, 1, 1e9))
}

func (p *parser) readLimits(n *document.Node, defaults Limits) Limits {
	p.settings(n, "limits")
	return Limits{
		Throttled: p.share(n.Get("throttled"), defaults.Throttled),
		Failed:    p.share(n.Get("failed"), defaults.Failed),
		P99:       p.span(n.Get("p99"), defaults.P99),
		Lag:       p.span(n.Get("lag"), defaults.Lag),
	}
}
