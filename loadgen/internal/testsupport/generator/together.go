package generator

import (
	"math"
	"regexp"
)

var periodOfKey = regexp.MustCompile(`(\w+)\(at\)`)

// together adds settings that matter only beside another one, and that chance alone would seldom pair with it.
func (d *drawing) together(document Map) Map {
	if d.scope == Traceable {
		return document
	}
	container := document.Map("container")
	if period := periodOfKey.FindStringSubmatch(document.YAML()); period != nil {
		window, lasts := map[string]string{"day": "12h", "week": "4d", "month": "14d"}[period[1]]
		_, isFigure := container.Get("throughput").(float64)
		switch {
		case lasts && d.chance(0.7):
			document = withWindow(document, window)
		case !lasts && isFigure:
			// A value that moves within the hour raises the peak of every partition that it visits.
			document = document.With("container", container.With("mode", "autoscale"))
		}
	}
	phases := document.Get("load").(List)
	if last := phases[len(phases)-1].(Map); container.Get("burst") != nil && last.Get("spike") == nil && d.chance(0.4) {
		// It outlasts the bank.
		spike := Of("name", "spike", "for", "30min", "rate", math.Ceil(1.5*last.Get("rate").(float64)), "spike", true)
		document = document.With("load", append(phases, spike))
	}
	return document
}

// withWindow adds a query whose window lies in two of the key's periods about half of the time.
func withWindow(document Map, window string) Map {
	query := Of("kind", "query", "where", List{"tenant"}, "since", Of("at", window))
	query = query.With("ru_per_partition", 30).With("share", 0.5)
	return document.With("operations", Normalized(document.Map("operations").With("lately", query)))
}
