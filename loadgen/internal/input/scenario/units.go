package scenario

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/loadgen/internal/cosmos"
)

var (
	quantityPattern = regexp.MustCompile(`^([-+]?[\d.][\d.,_ ]*?(?:e[-+]?\d+)?) ?([a-zµ%/]*)$`)
	groupedPattern  = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([, ]\d{3})+(\.\d+)?$`)
	durationPart    = regexp.MustCompile(`[^a-zµ]+[a-zµ]*`)
)

var (
	countUnits = map[string]float64{"": 1, "k": 1e3, "m": 1e6, "million": 1e6, "b": 1e9, "bn": 1e9, "billion": 1e9}
	shareUnits = map[string]float64{"": 1, "%": 0.01}
	timesUnits = map[string]float64{"": 1, "x": 1, "times": 1, "%": 0.01}
	sizeUnits  = map[string]float64{
		"b": 1, "byte": 1, "bytes": 1,
		"kb": cosmos.KB, "kib": cosmos.KB, "mb": cosmos.MB, "mib": cosmos.MB, "gb": cosmos.GB, "gib": cosmos.GB,
	}
	timeUnits = spellings(map[string]time.Duration{
		"ms msec millisecond milliseconds": time.Millisecond,
		"s sec secs second seconds":        time.Second,
		"m min mins minute minutes":        time.Minute,
		"h hr hrs hour hours":              time.Hour,
		"d day days":                       Day,
		"w week weeks":                     7 * Day,
		"mo month months":                  30 * Day,
		"y yr year years":                  365 * Day,
	})
)

func spellings(units map[string]time.Duration) map[string]float64 {
	spelt := map[string]float64{}
	for names, unit := range units {
		for name := range strings.FieldsSeq(names) {
			spelt[name] = float64(unit)
		}
	}
	return spelt
}

func tidy(text string) string { return strings.Join(strings.Fields(strings.ToLower(text)), " ") }

// parseQuantity reads a number and one of the units. examples is what to write in place of anything else.
func parseQuantity(text string, units map[string]float64, examples string) (float64, error) {
	misspelt := errors.New("write it like " + examples)
	match := quantityPattern.FindStringSubmatch(tidy(text))
	if match == nil {
		return 0, misspelt
	}
	digits := strings.ReplaceAll(match[1], "_", "")
	if groupedPattern.MatchString(digits) {
		digits = strings.NewReplacer(",", "", " ", "").Replace(digits)
	} else if strings.Contains(digits, ",") {
		return 0, errors.New("a comma only groups thousands here; write decimals with a point")
	}
	number, err := strconv.ParseFloat(digits, 64)
	unit, known := units[match[2]]
	if err != nil || !known {
		return 0, misspelt
	}
	if match[2] == "%" {
		return number / 100, nil // exact for whole percentages, which multiplying by 0.01 is not
	}
	return number * unit, nil
}

var pointGroupsThousands = regexp.MustCompile(`^[1-9]\d{0,2}\.000$`)

// ParseCount reads a number such as 250k.
func ParseCount(text string) (float64, error) {
	if pointGroupsThousands.MatchString(text) {
		return 0, errors.New("the point could group thousands or start decimals; leave it out")
	}
	return parseQuantity(text, countUnits, "30000, 30k or 1.5M")
}

func parseShare(text string) (float64, error) {
	share, err := parseQuantity(text, shareUnits, "80% or 0.8")
	if err == nil && (share < 0 || share > 1) {
		return 0, errors.New("a share lies between 0% and 100%; write it like 80% or 0.8")
	}
	return share, err
}

// parseMultiple reads how many times today's amount something will be.
func parseMultiple(text string) (float64, error) {
	const least, most = 0.01, 1000
	text = strings.TrimPrefix(strings.ReplaceAll(tidy(text), "×", "x"), "x")
	multiple, err := parseQuantity(text, timesUnits, "5x, for five times today's at the horizon")
	switch {
	case err != nil:
		return 0, err
	case multiple < least || multiple > most:
		return 0, errors.New("it must lie between 0.01x and 1000x")
	case strings.HasPrefix(text, "+"), strings.HasSuffix(text, "%") && multiple <= 1:
		return 0, errors.New("that could be a rise or what is left; write the multiple of today's, as in 1.5x or 0.5x")
	}
	return multiple, nil
}

func parseSize(text string) (float64, error) {
	return parseQuantity(text, sizeUnits, "600B, 1KB or 1.5MB")
}

// ParseDuration reads a duration such as 2d.
func ParseDuration(text string) (time.Duration, error) {
	const examples = "250ms, 30s, 2min, 1h30m, 7d or 3y"
	parts := durationPart.FindAllString(tidy(text), -1)
	if len(parts) == 0 || strings.Join(parts, "") != tidy(text) {
		return 0, errors.New("write it like " + examples)
	}
	sum := 0.0
	for _, part := range parts {
		nanoseconds, err := parseQuantity(part, timeUnits, examples)
		if err != nil {
			return 0, err
		}
		sum += nanoseconds
	}
	if sum < 0 || sum > float64(maxSpan) {
		return 0, errors.New("it must lie between 0 and 100 years")
	}
	return time.Duration(sum), nil
}

// literal reads a field's value.
func literal(n *document.Node) cosmos.Value { return cosmos.ValueOf(n.Value()) }
