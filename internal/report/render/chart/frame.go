package chart

import (
	"fmt"
	"html"
	"html/template"
	"strings"
)

// Frame is what every chart has around its marks.
type Frame struct {
	// Description is read out in place of the picture.
	Description string
	// Height is the drawing's height in pixels.
	Height int
	X      Axis
	Bands  []Band
}

// Band is a named stretch of the X axis.
type Band struct {
	From, To float64
	Label    string
	// Muted marks a stretch that does not count, such as a warm-up.
	Muted bool
}

// leastBand is the narrowest band that is drawn, as a share of the axis.
const leastBand = 0.02

type canvas struct{ strings.Builder }

func (c *canvas) printf(format string, args ...any) { fmt.Fprintf(c, format, args...) }

// draw puts the bands' names above what marks draws, and the X axis below it.
func (f Frame) draw(class string, marks func(*canvas)) template.HTML {
	var c, names, edges canvas
	for _, band := range f.Bands {
		from, to := f.X.position(band.From), f.X.position(band.To)
		if to-from < leastBand {
			continue
		}
		kind := "band"
		if band.Muted {
			kind = "band muted"
		}
		names.printf(`<span class="%s" style="left:%s;width:%s">%s</span>`, kind, percent(from), percent(to-from),
			html.EscapeString(band.Label))
		if from > 0 {
			edges.printf(`<line class="edge" x1="%s" x2="%[1]s" y2="100%%"/>`, percent(from))
		}
	}
	c.printf(`<div class="chart %s">`, class)
	if names.Len() > 0 {
		c.printf(`<div class="bands">%s</div>`, names.String())
	}
	c.printf(`<svg width="100%%" height="%d" role="img" aria-label="%s">`, f.Height, html.EscapeString(f.Description))
	marks(&c)
	c.WriteString(edges.String())
	for _, tick := range f.X.Ticks {
		at, anchor := f.X.position(tick.At), "middle"
		if at == 0 {
			anchor = "start"
		} else if at > 0.97 {
			anchor = "end"
		}
		c.printf(`<svg x="%s" y="100%%" class="tick"><path d="M0 0v4"/><text y="17" text-anchor="%s">%s</text></svg>`,
			percent(at), anchor, html.EscapeString(tick.Label))
	}
	c.WriteString(`</svg></div>`)
	return template.HTML(c.String()) // every text in it was escaped above
}

// leftLabel writes beside the drawing, at a share of its height from the top.
func (c *canvas) leftLabel(at float64, label string) {
	c.printf(`<text x="-8" y="%s" dy="4" text-anchor="end">%s</text>`, percent(at), html.EscapeString(label))
}

func percent(share float64) string { return fmt.Sprintf("%.4g%%", 100*share) }
