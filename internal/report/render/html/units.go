package html

import "cosmos-loadgen/internal/format"

// unit is a multiple in which an axis's labels are written, from some value upwards.
type unit struct {
	from, size float64
	suffix     string
}

func (u unit) label(value float64) string { return format.Number(value/u.size) + u.suffix }

// units start with the smallest, which also serves below its range.
type units []unit

func (all units) suiting(value float64) unit {
	suited := all[0]
	for _, u := range all {
		if value >= u.from {
			suited = u
		}
	}
	return suited
}

func (all units) label(value float64) string { return all.suiting(value).label(value) }

var (
	countUnits   = units{{0, 1, ""}, {1e3, 1e3, " k"}, {1e6, 1e6, " M"}, {1e9, 1e9, " bn"}}
	moneyUnits   = units{{0, 1, ""}, {1e4, 1e3, "k"}, {1e6, 1e6, "M"}}
	latencyUnits = units{{0, 1, " ms"}, {1e3, 1e3, " s"}}
	// sizeUnits label powers of ten of gigabytes. On their axis, 1,000 and 1,024 differ by under a pixel.
	sizeUnits = units{{0, 1e-6, " KB"}, {0.000999, 1e-3, " MB"}, {0.999, 1, " GB"}, {999, 1e3, " TB"}}
)
