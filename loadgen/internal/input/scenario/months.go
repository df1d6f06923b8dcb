package scenario

import (
	"regexp"
	"strings"
	"time"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/note"
)

// bareM matches a duration that ends in an M with no hours before it, which some people write for months.
var bareM = regexp.MustCompile(`(?i)^([\d.]+ ?y[a-z]* ?)?[\d.]+ ?m$`)

// horizon reads M as months, since nobody plans for minutes.
func (p *parser) horizon(n *document.Node) time.Duration {
	if n != nil && bareM.MatchString(tidy(n.Text)) {
		months := *n
		months.Text = strings.TrimSpace(n.Text) + "o"
		n = &months
	}
	horizon := p.span(n, DefaultHorizon)
	if horizon < Day {
		p.warn(n, note.ShortHorizon.With(n.Text))
	}
	return horizon
}

// longSpan reads a span that is seldom minutes, such as a time to live, and warns where months may be meant.
func (p *parser) longSpan(n *document.Node, fallback time.Duration) time.Duration {
	if n != nil && bareM.MatchString(tidy(n.Text)) {
		p.warn(n, note.Minutes.With(n.Text))
	}
	return p.span(n, fallback)
}

// anySpan reads a span that is often minutes, such as a session's, so that only a capital M leaves doubt.
func (p *parser) anySpan(n *document.Node, fallback time.Duration) time.Duration {
	if n != nil && strings.Contains(n.Text, "M") {
		return p.longSpan(n, fallback)
	}
	return p.span(n, fallback)
}
