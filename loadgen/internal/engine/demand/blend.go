package demand

// blend returns the stages that lie a part of the way from one mix's to another's. Charges grow from the one's to the
// other's: a plain mean of their loads would have a few of the largest from the first day.
func blend(from, to *mix, w where, part float64) []stage {
	some, others := from.placed(w), to.placed(w)
	blended := make([]stage, len(some))
	for row := range blended {
		if some[row] == nil && others[row] == nil {
			continue
		}
		blended[row] = make(stage, len(w.ranges))
		growth := 1.0
		if before, after := from.unplaced()[row].at(0), to.unplaced()[row].at(0); before.ru2 > 0 && after.ru2 > 0 {
			growth = after.jump() / before.jump()
		}
		for partition := range blended[row] {
			a, b, l := some[row].at(partition), others[row].at(partition), &blended[row][partition]
			l.add(&a, 1-part)
			l.add(&b, part)
			// Where only one day's sample met the partition, its charges grow as all of the row's do.
			before, after := a.sizes(), b.sizes()
			if a.ru2 == 0 {
				before = after.times(1 / growth)
			} else if b.ru2 == 0 {
				after = before.times(growth)
			}
			l.ru2 = l.ru * linear(before.mean, after.mean, part)
			l.ru3 = l.ru2 * linear(before.jump, after.jump, part)
			l.following = l.requests * linear(before.following, after.following, part)
			l.sideBySide = l.requests * linear(before.sideBySide, after.sideBySide, part)
		}
	}
	return blended
}

func (s stage) at(partition int) stageLoad {
	if s == nil {
		return stageLoad{}
	}
	return s[partition]
}

// sizes says how large a load's jumps are, whatever its rate.
type sizes struct{ mean, jump, following, sideBySide float64 }

func (l *load) sizes() sizes {
	if l.ru2 == 0 {
		return sizes{}
	}
	requests := max(l.requests, 1e-12)
	return sizes{l.ru2 / l.ru, l.jump(), l.following / requests, l.sideBySide / requests}
}

func (s sizes) times(by float64) sizes {
	return sizes{s.mean * by, s.jump * by, s.following * by, s.sideBySide * by}
}
