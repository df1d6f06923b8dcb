package prose

import (
	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/result"
)

// proxyParts is the headline of what the proxy saw. It passes no key: an application that waits as it is told slows
// down until it fits, so few 429s prove nothing.
func proxyParts(k *result.Key) (answer, reason string) {
	answer = "No request was throttled"
	if k.ThrottledRequests > 0 {
		answer = format.Count(k.ThrottledRequests) + " of " + format.Quantity(k.Requests, "request") + " got a 429"
	}
	return answer, "this is one run of the application, and no verdict on its key; " +
		"to compare keys, record it and start from the recording"
}
