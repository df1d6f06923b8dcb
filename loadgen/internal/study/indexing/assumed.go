package indexing

import (
	"encoding/json"

	"cosmos-loadgen/loadgen/internal/design"
)

// Modelled is the JSON of the policy that a container's figures rest on: the stated one, or else every path with the
// composite indexes that its queries were taken to have.
func Modelled(c *design.Container) []byte {
	if stated := c.Scenario.Container.Indexing; stated.Stated() {
		return stated.JSON
	}
	var policy struct {
		Composites [][]pathJSON `json:"compositeIndexes,omitempty"`
	}
	_, policy.Composites, _ = wanted(c)
	text, _ := json.Marshal(policy) // it holds only strings
	return text
}
