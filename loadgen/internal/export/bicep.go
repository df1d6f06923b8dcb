package export

import (
	"fmt"
	"strings"

	"cosmos-loadgen/loadgen/internal/input/scenario"
)

var bicep = syntax{assign: ": ", quote: func(text string) string {
	return "'" + escaped(text, `'\$`, func(r rune) string {
		if strings.ContainsRune(`'\$`, r) {
			return `\` + string(r)
		}
		return fmt.Sprintf(`\u{%X}`, r)
	}) + "'"
}}

const bicepHead = `
param accountName string
param databaseName string
%s
resource account 'Microsoft.DocumentDB/databaseAccounts@2025-04-15' existing = {
  name: accountName
}

resource database 'Microsoft.DocumentDB/databaseAccounts/sqlDatabases@2025-04-15' existing = {
  parent: account
  name: databaseName
}
`

// Bicep creates the containers in a database that exists. Each line of heading becomes a comment.
func Bicep(heading []string, containers []Container) string {
	var out strings.Builder
	creating := ""
	if anyResized(containers) {
		creating = "\n@description('" + creatingHelp + "')\nparam creating bool\n"
	}
	out.WriteString(comments("//", heading) + fmt.Sprintf(bicepHead, creating))
	for i, c := range containers {
		resource := object{
			"parent": expression("database"), "name": c.name, "properties": c.properties(containers, "creating"),
		}
		if c.source != scenario.NoContainer {
			resource["dependsOn"] = []any{expression(symbol(containers, c.source))}
		}
		fmt.Fprintf(&out, "\n%sresource %s '%s' = %s\n",
			comments("//", c.notes), symbol(containers, i), c.resourceType(), bicep.literal(resource, ""))
	}
	return out.String()
}
