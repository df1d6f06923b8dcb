package chart

import (
	"html"
	"html/template"
	"math"
	"slices"
)

// Line is a chart of series over two axes.
type Line struct {
	Frame
	Y Axis
	// Series are drawn last to first, so the first lies on top.
	Series []Series
	Limit  *Tick
	// Rings draw the eye to some points.
	Rings []Point
}

// Series is one line.
type Series struct {
	Label string
	// Class chooses the line's colour and dashes.
	Class  string
	Points []Point
	// Filled shades the area under the line.
	Filled bool
	// Crossed marks the last point, where something breaks.
	Crossed bool
}

// Point is a pair of values.
type Point struct{ X, Y float64 }

// resolution is the drawing's width and height in its own units.
const resolution = 1000

// HTML draws the chart.
func (l Line) HTML() template.HTML {
	class := "line"
	if len(l.Y.Ticks) == 0 {
		class = "line bare"
	}
	return l.draw(class, func(c *canvas) {
		for _, tick := range l.Y.Ticks {
			at := 1 - l.Y.position(tick.At)
			c.printf(`<line class="grid" x2="100%%" y1="%s" y2="%[1]s"/>`, percent(at))
			c.leftLabel(at, tick.Label)
		}
		c.WriteString(`<line class="base" x2="100%" y1="100%" y2="100%"/>`)
		c.printf(`<svg viewBox="0 0 %d %[1]d" preserveAspectRatio="none">`, resolution)
		for _, series := range slices.Backward(l.Series) {
			l.drawSeries(c, series)
		}
		c.WriteString(`</svg>`)
		for _, series := range l.Series {
			l.drawCross(c, series)
		}
		for _, p := range l.Rings {
			c.printf(`<circle class="ring" cx="%s" cy="%s" r="5"/>`,
				percent(l.X.position(p.X)), percent(1-l.Y.position(p.Y)))
		}
		if l.Limit != nil {
			c.printf(`<line class="limit" x2="100%%" y1="%s" y2="%[1]s"/>`+
				`<text class="limit" x="100%%" y="%[1]s" dy="-5" text-anchor="end">%s</text>`,
				percent(1-l.Y.position(l.Limit.At)), html.EscapeString(l.Limit.Label))
		}
	})
}

func (l Line) drawSeries(c *canvas, s Series) {
	if len(s.Points) == 0 {
		return
	}
	kind := "series"
	if s.Filled {
		kind = "area"
		s.Points = slices.Concat([]Point{{s.Points[0].X, l.Y.Min}}, s.Points,
			[]Point{{s.Points[len(s.Points)-1].X, l.Y.Min}})
	}
	height := func(i int) float64 { return math.Round(resolution * (1 - l.Y.position(s.Points[i].Y))) }
	c.printf(`<path class="%s %s" d="M`, kind, html.EscapeString(s.Class))
	for i, p := range s.Points {
		if i > 0 && i < len(s.Points)-1 && height(i-1) == height(i) && height(i) == height(i+1) {
			continue // the middle of a level stretch
		}
		c.printf("%.0f %.0f ", resolution*l.X.position(p.X), height(i))
	}
	// The empty stroke gives a series of one point a dot.
	c.printf(`h0"><title>%s</title></path>`, html.EscapeString(s.Label))
}

// drawCross draws outside the stretched drawing, so that the cross keeps its shape.
func (l Line) drawCross(c *canvas, s Series) {
	if !s.Crossed || len(s.Points) == 0 {
		return
	}
	last := s.Points[len(s.Points)-1]
	c.printf(`<svg x="%s" y="%s"><path class="cross %s" d="M-4-4l8 8m0-8l-8 8"/></svg>`,
		percent(l.X.position(last.X)), percent(1-l.Y.position(last.Y)), html.EscapeString(s.Class))
}
