package reference

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// deck deals evenly spaced quantiles in a random order. So each value gets its quota of the items, as the manual
// says, and yet two fields have nothing to do with each other.
type deck []float64

func (d *deck) deal(size int, random *rand.Rand) float64 {
	if len(*d) == 0 {
		offset := random.Float64()
		for i := range size {
			*d = append(*d, (float64(i)+offset)/float64(size))
		}
	}
	cards := *d
	i, last := random.IntN(len(cards)), len(cards)-1
	card := cards[i]
	cards[i] = cards[last]
	*d = cards[:last]
	return card
}

// deckSize gives each value of an even field one card.
func deckSize(skew *scenario.Skew, cool int) int {
	const smallest, largest = 32, 100_000
	size := float64(cool) / max(skew.Rest(), 0.01)
	return int(min(size*math.Ceil(smallest/max(1, size)), largest) + 0.5)
}

// valueTables holds what is the same for every writer.
type valueTables struct {
	// zipfSums holds, by exponent, the sums of the first ranks' weights.
	zipfSums map[float64][]float64
	// derived holds a field's value for each value of the field that it comes from.
	derived map[fieldValue]cosmos.Value
	// cool holds the listed values that are not hot.
	cool map[*scenario.Skew][]scenario.Share
	// names holds one copy of each drawn name for all items, which makes them quicker to compare.
	names map[string]string
}

type fieldValue struct {
	field scenario.FieldID
	value cosmos.Value
}

func newValueTables() valueTables {
	return valueTables{
		zipfSums: map[float64][]float64{}, derived: map[fieldValue]cosmos.Value{},
		cool: map[*scenario.Skew][]scenario.Share{}, names: map[string]string{},
	}
}

func (t valueTables) named(text []byte) cosmos.Value {
	name, known := t.names[string(text)]
	if !known {
		name = string(text)
		t.names[name] = name
	}
	return cosmos.Text(name)
}

// rankAt returns which of so many ranks lies at a quantile, counting from 0.
func (t valueTables) rankAt(quantile float64, ranks int, exponent float64) int {
	if exponent == 0 {
		return min(int(quantile*float64(ranks)), ranks-1)
	}
	sums := t.zipfSums[exponent]
	if len(sums) < ranks {
		sum := 0.0
		sums = make([]float64, 2*ranks)
		for i := range sums {
			sum += math.Pow(float64(i+1), -exponent)
			sums[i] = sum
		}
		t.zipfSums[exponent] = sums
	}
	rank, _ := slices.BinarySearch(sums[:ranks], quantile*sums[ranks-1])
	return min(rank, ranks-1)
}

// coolCount is how many values, besides the hot ones, a field has when the item is written.
func (w *world) coolCount(field *scenario.Field, skew *scenario.Skew, it *item) int {
	if skew.Values != nil {
		return max(1, len(skew.Values)-len(skew.Hot))
	}
	distinct := float64(skew.Distinct)
	for _, special := range field.DistinctFor {
		if special.Parent == it.values[field.Within] {
			distinct = float64(special.Distinct)
		}
	}
	if field.Grows > 1 {
		distinct *= math.Pow(field.Grows, w.shareOfHorizon())
	}
	return max(1, int(math.Round(distinct))-len(skew.Hot))
}

// valueAt returns the value that lies at a quantile: first comes the missing one, then the hot ones, then the rest.
func (w *world) valueAt(quantile float64, field *scenario.Field, skew *scenario.Skew, cool int, it *item) cosmos.Value {
	quantile -= skew.Missing
	if quantile < 0 {
		return cosmos.Value{}
	}
	for _, hot := range skew.Hot {
		if quantile < hot.Share {
			return hot.Value
		}
		quantile -= hot.Share
	}
	quantile /= skew.Rest()
	if skew.Values != nil {
		return w.listedAt(quantile, skew)
	}
	rank := w.values.rankAt(quantile, cool, skew.Zipf)
	if field.Range != nil {
		return cosmos.Num((field.Range.Low + float64(rank)) / field.Range.Divisor)
	}
	w.text = append(w.text[:0], field.Prefix...)
	if field.Within != scenario.NoField {
		w.text = append(it.values[field.Within].AppendText(w.text), '.')
	}
	w.text = strconv.AppendInt(w.text, int64(rank+1), 10)
	if field.Lifetime > 0 {
		// Each rank retires at its own time, so that they do not all start afresh together.
		generation := it.written/field.Lifetime.Seconds() + float64(rank)/float64(cool)
		w.text = strconv.AppendInt(append(w.text, '.'), int64(math.Floor(generation)), 10)
	}
	return w.values.named(append(w.text, field.Suffix...))
}

func (w *world) listedAt(quantile float64, skew *scenario.Skew) cosmos.Value {
	listed := skew.Values
	if len(skew.Hot) > 0 {
		if w.values.cool[skew] == nil {
			w.values.cool[skew] = skew.Cool()
		}
		listed = w.values.cool[skew]
	}
	sum := 0.0
	for _, value := range listed {
		sum += value.Share
	}
	if sum == 0 {
		return listed[w.values.rankAt(quantile, len(listed), skew.Zipf)].Value
	}
	for _, value := range listed {
		quantile -= value.Share / sum
		if quantile < 0 {
			return value.Value
		}
	}
	return listed[len(listed)-1].Value
}
