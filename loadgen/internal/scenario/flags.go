package scenario

import "time"

// ParseCount reads a flag's number as a scenario would spell it, such as 250k.
func ParseCount(text string) (float64, error) { return parseCount(text) }

// ParseDuration reads a flag's duration as a scenario would spell it, such as 2d.
func ParseDuration(text string) (time.Duration, error) { return parseDuration(text) }
