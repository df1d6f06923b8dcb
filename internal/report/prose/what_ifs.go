package prose

import (
	"fmt"
	"slices"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/result"
)

// WhatIfsNote says how to read the table of what-ifs.
func WhatIfsNote(r *result.Result) string {
	cell := "Each cell is the cost " + LifeSpan(r) + " of the new container that the " + Noun(r) +
		" would then need, in its plan's mode. It breaks if no throughput is enough, or a value fills its 20 GB."
	cell = sentences(cell, DearerBestText(r))
	doubles := func(w result.WhatIf) bool { return w.Change == result.HotShareDoubles }
	if slices.ContainsFunc(r.Verdict.WhatIfs, doubles) {
		return cell
	}
	return cell + " No row doubles a key's largest value: the scenario states none with 0.1% to 95% of the traffic."
}

// DearerBestText explains a what-if whose best key is not its cheapest, if there is one.
func DearerBestText(r *result.Result) string {
	for _, w := range r.Verdict.WhatIfs {
		undercuts := func(k result.WhatIfKey) bool {
			return result.OrInfinity(k.Cost) < result.OrInfinity(w.Of(*w.Best).Cost)
		}
		if w.Best != nil && slices.ContainsFunc(w.Keys, undercuts) {
			return "Where the best costs more, the cheaper one has little room. " +
				"A cost counts 25% more if three times the load would break it, or a value nears 20 GB."
		}
	}
	return ""
}

// WhatIfTitle is a what-if's name, and what it does to a share.
func WhatIfTitle(w *result.WhatIf) (title, detail string) {
	title = format.Printable(w.Name)
	if w.Change != result.HotShareDoubles {
		return title, ""
	}
	detail = "from " + format.Percent(w.From) + " to " + format.Percent(w.To)
	if w.To < 1.99*w.From {
		detail += ", the most that is tried"
	}
	if len(w.HotValue) > 0 {
		detail = ValuePhrase(w.HotValue) + ", " + detail
	}
	return title, detail
}

// howSureText sums up how the leading key fares in the what-ifs.
func howSureText(r *result.Result, lead *result.Key) string {
	all := r.Verdict.WhatIfs
	if len(all) == 0 {
		return ""
	}
	var breaks []string
	wins, dearest, rival := 0, 1.0, ""
	for _, w := range all {
		switch own := w.Of(lead.Name); {
		case !own.Pass || own.Cost == nil || w.Best == nil:
			breaks = append(breaks, format.Printable(w.Name))
		case *w.Best == lead.Name:
			wins++
		default:
			if ratio := *own.Cost / result.OrInfinity(w.Of(*w.Best).Cost); ratio > dearest {
				dearest, rival = ratio, *w.Best
			}
		}
	}
	text := fmt.Sprintf("%s is best in %d of %s", nameOf(lead), wins, format.Quantity(len(all), "what-if"))
	switch {
	case len(r.Keys) == 1:
		text = fmt.Sprintf("%s holds in %d of %s", nameOf(lead), wins, format.Quantity(len(all), "what-if"))
	case dearest >= 1.005:
		text += ". At worst it costs " + moreText(dearest, 1) + comparedWith(dearest) + format.ShortName(rival)
	case wins+len(breaks) < len(all):
		text += ". In the others it costs no more, but has less room"
	}
	switch len(breaks) {
	case 0:
		return text + ". It breaks in none."
	case 1:
		return text + ". It breaks if " + breaks[0] + "."
	}
	return fmt.Sprintf("%s. It breaks in %d.", text, len(breaks))
}

// comparedWith follows moreText.
func comparedWith(ratio float64) string {
	if ratio >= 2 {
		return " as "
	}
	return " than "
}
