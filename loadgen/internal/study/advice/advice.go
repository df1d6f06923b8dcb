// Package advice searches for better keys than those that a scenario lists.
package advice

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/rank"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/progress"
	"cosmos-loadgen/loadgen/internal/study"
	"cosmos-loadgen/loadgen/internal/traffic"
)

const (
	// screenSamples is how many operations a rough study looks at.
	screenSamples = 10_000
	// closeSamples is how many it takes to tell bucket counts apart, whose needs differ by a few per cent.
	closeSamples = 80_000
	shortlisted  = 8
	proposed     = 3
)

// Advice is the outcome of a search for better keys.
type Advice struct {
	// Listed are the scenario's own keys, in its order.
	Listed []*study.Study
	// Proposals are the best new keys, best first, each studied in full. If no key passes on the scenario's container,
	// they are those that would with more throughput.
	Proposals []*study.Study
	Tried     int

	// base holds all the items.
	base *design.Container
	// fields could be in a key. Those that most traffic knows come first.
	fields, times []scenario.FieldID
}

// screening is a rough study of one idea. Its Study is nil if the idea makes no valid key.
type screening struct {
	idea idea
	*study.Study
}

// viable reports whether the key would pass, given enough throughput.
func (s screening) viable() bool { return s.Study != nil && savedByThroughput(s.Study) }

// adviser searches the keys of one scenario.
type adviser struct {
	ctx context.Context
	// base holds all the items.
	base    *design.Container
	options study.Options
	tried   atomic.Int64
}

// Begin studies the listed keys, which is all that the fixes need.
func Begin(ctx context.Context, listed []*design.Design, options study.Options) (*Advice, error) {
	s, first := listed[0].Scenario, listed[0].Containers[0]
	whole := s.KeyDesign(*first.Key)
	whole.Plain = true // only its items are looked at, so steps do not matter
	found := &Advice{base: design.New(s, first.Source, whole).Containers[0]}
	found.fields, found.times = usefulFields(found.base)
	var err error
	found.Listed, err = study.All(ctx, listed, options)
	return found, err
}

// NeedsFinerLog reports whether a listed key may fail only because a log's requests were joined. The log's own key
// keeps each row on one range, so it is not affected.
func (adv *Advice) NeedsFinerLog() bool {
	const narrowly = 0.75
	return slices.ContainsFunc(adv.Listed, func(s *study.Study) bool {
		t := s.Design.Scenario.Trace
		if t == nil || t.Log == nil || passes(s) || s.Containers[0].Log() != nil {
			return false
		}
		return savedByThroughput(s) && s.Sizing.Headroom != nil && *s.Sizing.Headroom > narrowly
	})
}

// Search looks for better keys than the listed ones: fields, pairs, hierarchies, time buckets and bucket counts.
func (adv *Advice) Search(ctx context.Context, options study.Options) error {
	s, fields, times := adv.Listed[0].Design.Scenario, adv.fields, adv.times
	a := &adviser{ctx: ctx, base: adv.base, options: options}
	plain, err := a.screenAll(plainIdeas(s, fields, times), 0, 0.25, func(i idea) (screening, error) {
		return a.screenFirst(i, a.base.Source)
	})
	if err != nil {
		return err
	}
	var strained []scenario.FieldID
	for _, found := range plain {
		if found.idea.single && found.isStrained() {
			strained = append(strained, found.idea.lead)
		}
	}
	bucketed, err := a.screenAll(bucketIdeas(s, fields, strained), 0.25, 0.6, a.bestBuckets)
	if err != nil {
		return err
	}
	options.Progress = progress.Part(a.options.Progress, 0.6, 1)
	studied, err := study.All(ctx, shortlist(s, slices.Concat(plain, bucketed)), options)
	if err != nil {
		return err
	}
	adv.Proposals, adv.Tried = best(studied), int(a.tried.Load())
	// A key that fails is no proposal beside one that passes.
	if slices.ContainsFunc(adv.Listed, passes) {
		adv.Proposals = list.Where(adv.Proposals, passes)
	}
	return nil
}

func passes(s *study.Study) bool { return len(s.Reasons) == 0 }

// isStrained reports whether a key breaks no rule but is too hot or too large, which is what buckets can help.
func (s screening) isStrained() bool {
	return s.Study != nil && !s.BreaksARule() && len(s.Reasons)+len(s.Fragile) > 0
}

func (a *adviser) screenAll(
	ideas []idea, from, to float64, screen func(idea) (screening, error),
) ([]screening, error) {
	found := make([]screening, len(ideas))
	parts := progress.Split(progress.Part(a.options.Progress, from, to), len(ideas))
	return found, study.SideBySide(len(ideas), func(i int) (err error) {
		defer parts[i](1)
		found[i], err = screen(ideas[i])
		return err
	})
}

// screenFirst takes a first look at an idea, and counts it.
func (a *adviser) screenFirst(i idea, source traffic.Source) (screening, error) {
	found, err := a.screen(i, source, cmp.Or(a.options.Samples/2, screenSamples))
	if found.Study != nil {
		a.tried.Add(1)
	}
	return found, err
}

func (a *adviser) screen(i idea, source traffic.Source, samples int) (screening, error) {
	s := a.base.Scenario
	key, invalid := s.ParseKey(i.name, i.expression)
	if invalid != nil {
		return screening{idea: i}, a.ctx.Err() // such as a key whose values would be too long
	}
	rough, err := study.Rough(a.ctx, design.New(s, source, key), a.options.Load, samples)
	return screening{i, rough}, err
}

var bucketCounts = []int{2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128}

// bestBuckets tries a family at every bucket count, since more buckets can be worse, and then looks closely at the
// few best.
func (a *adviser) bestBuckets(family idea) (screening, error) {
	source, finalists := a.base.Source, 4
	// A trace is not sampled, so a second look shows nothing new. A long one is cut to where the value is hottest.
	if a.base.Scenario.Trace != nil {
		finalists = 1
		if source.Schedule(traffic.Pace{Load: a.options.Load, Scale: 1}).Operations() > closeSamples/2 {
			var err error
			if source, err = traffic.Hottest(a.ctx, source, a.options.Load, family.lead); err != nil {
				return screening{}, err
			}
		}
	}
	var rough, final []screening
	for _, n := range bucketCounts {
		found, err := a.screenFirst(family.withBuckets(n), source)
		if err != nil {
			return found, err
		}
		rough = append(rough, found)
	}
	for _, finalist := range list.First(byNeed(rough), finalists) {
		found, err := a.screen(finalist.idea, a.base.Source, cmp.Or(a.options.Samples, closeSamples))
		if err != nil {
			return found, err
		}
		final = append(final, found)
	}
	return append(byNeed(final), screening{idea: family})[0], nil
}

// byNeed orders one family's counts. Those that do as well as the best over a new container's life come first, by what
// they need on the scenario's own container, since that is where the count will be tried.
func byNeed(counts []screening) []screening {
	ranked := inOrder(counts)
	asGood := slices.IndexFunc(ranked, func(s screening) bool { return !s.doesAsWellAs(ranked[0]) })
	if asGood < 0 {
		asGood = len(ranked)
	}
	slices.SortStableFunc(ranked[:asGood], func(a, b screening) int {
		return cmp.Or(cmp.Compare(a.Sizing.Throughput(), b.Sizing.Throughput()),
			cmp.Compare(a.idea.buckets, b.idea.buckets))
	})
	return ranked
}

// inOrder ranks the viable keys: those that pass, and then those that more throughput would save.
func inOrder(found []screening) []screening {
	passing := list.Where(found, func(f screening) bool { return f.viable() && len(f.Reasons) == 0 })
	failing := list.Where(found, func(f screening) bool { return f.viable() && len(f.Reasons) > 0 })
	return slices.Concat(byMerit(passing), byMerit(failing))
}

// byMerit ranks keys as the judge would if they all passed.
func byMerit[T interface{ Entry() judge.Entry }](keys []T) []T {
	// Without their names, keys that are alike stay in the order given, which has the simplest first.
	entries := list.Map(keys, func(key T) judge.Entry { return judge.Entry{Merit: key.Entry().Merit} })
	return list.Map(judge.Decide(entries).Ranking, func(i int) T { return keys[i] })
}

// gainsNothingOver reports whether a key adds to a single field that does as well alone.
func (s screening) gainsNothingOver(simpler screening) bool {
	return simpler.idea.single && s.idea.extends.Has(simpler.idea.lead) && simpler.viable() && simpler.doesAsWellAs(s)
}

func (s screening) doesAsWellAs(other screening) bool {
	worse := len(s.Reasons) > len(other.Reasons) || len(s.Fragile) > len(other.Fragile)
	return !worse && rank.Ties(other.Entry().Merit, s.Entry().Merit)
}

// shortlist picks the keys worth a full study: the best, with at most two that lead with one field.
func shortlist(s *scenario.Scenario, found []screening) []*design.Design {
	var picked []*design.Design
	leads := map[scenario.FieldID]int{}
	for _, f := range inOrder(found) {
		if slices.ContainsFunc(found, f.gainsNothingOver) {
			continue
		}
		key := *f.Containers[0].Key
		listed := slices.ContainsFunc(s.Designs,
			func(d *scenario.Design) bool { return d.IsKey && d.Containers[0].Key.Expression == key.Expression })
		// A bucket count is what people most often come for, so a passing one always gets its turn.
		buckets := f.idea.buckets > 0 && len(f.Reasons) == 0 && len(picked) < 2*shortlisted
		if listed || !buckets && (len(picked) >= shortlisted || leads[f.idea.lead] >= 2) {
			continue
		}
		key.Name = s.UnusedName(key.Name)
		picked = append(picked, design.New(s, f.Design.Source, s.KeyDesign(key)))
		leads[f.idea.lead]++
	}
	return picked
}

// best ranks the studied keys and keeps the first few.
func best(studied []*study.Study) []*study.Study {
	ranked := list.Map(judge.Decide(study.Entries(studied)).Ranking, func(i int) *study.Study { return studied[i] })
	if len(ranked) == 0 {
		ranked = byMerit(list.Where(studied, savedByThroughput))
	}
	kept := slices.Clone(list.First(ranked, proposed))
	// The best key that buckets every value, and the best that buckets only the hot one, are shown wherever they rank.
	for _, byCase := range []bool{false, true} {
		i := slices.IndexFunc(ranked, func(s *study.Study) bool {
			key := s.Containers[0].Key
			return key.HasBuckets() && (key.Levels[0].By != scenario.NoField) == byCase
		})
		if i >= proposed {
			kept = append(kept, ranked[i])
		}
	}
	return kept
}

// savedByThroughput reports whether a key fails only for want of RU/s.
func savedByThroughput(s *study.Study) bool {
	beyondThroughput := slices.ContainsFunc(s.Reasons, func(r result.Reason) bool { return !r.Code.AboutLoad() })
	return s.Sizing != nil && s.Sizing.Obstacle == nil && !beyondThroughput
}
