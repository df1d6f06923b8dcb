// Package scenarios holds the shipped scenario files, so that the binary runs them by name from any folder.
package scenarios

import "embed"

// Files holds one NAME.yaml for each shipped scenario.
//
//go:embed *.yaml
var Files embed.FS

// Schema is the JSON schema of a scenario, and so the table of its settings.
//
//go:embed scenario.schema.json
var Schema string
