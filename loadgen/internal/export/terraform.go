package export

import (
	"fmt"
	"slices"
	"strings"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// An escaped $ or % starts no template, whatever stands around it.
var hcl = syntax{assign: " = ", separator: ",", quote: func(text string) string {
	return `"` + escaped(text, `"\$%`, unicodeEscape) + `"`
}}

const (
	terraformHead = `
terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = ">= 4.0" }
%s  }
}

variable "resource_group_name" { type = string }
variable "account_name" { type = string }
variable "database_name" { type = string }
`
	azapiProvider = `    azapi   = { source = "Azure/azapi", version = ">= 2.0" }` + "\n"
	accountLookup = `
data "azurerm_cosmosdb_account" "account" {
  resource_group_name = var.resource_group_name
  name                = var.account_name
}
`
)

// Terraform is a module that creates the containers in a database that exists. Each line of heading becomes a comment.
func Terraform(heading []string, containers []Container) string {
	var out strings.Builder
	out.WriteString(comments("#", heading))
	if slices.ContainsFunc(containers, func(c Container) bool { return c.needsAzapi() }) {
		out.WriteString(fmt.Sprintf(terraformHead, azapiProvider) + accountLookup)
	} else {
		fmt.Fprintf(&out, terraformHead, "")
	}
	if anyResized(containers) {
		fmt.Fprintf(&out, "\nvariable \"creating\" {\n  type        = bool\n  description = %q\n}\n", creatingHelp)
	}
	for i, c := range containers {
		fmt.Fprintf(&out, "\n%sresource %q %q {\n", comments("#", c.notes), c.terraformType(), symbol(containers, i))
		if c.needsAzapi() {
			c.writeAzapi(&out, containers)
		} else {
			c.writeAzurerm(&out)
		}
		out.WriteString("}\n")
	}
	return out.String()
}

// needsAzapi marks a container with a setting that azurerm's resource lacks.
func (c *Container) needsAzapi() bool {
	for name, value := range c.policy {
		known := []string{"indexingMode", "includedPaths", "excludedPaths", "compositeIndexes"}
		if !slices.Contains(known, name) && (name != "automatic" || value != true) {
			return true
		}
	}
	return c.source != scenario.NoContainer || c.policy["indexingMode"] == "lazy"
}

func (c *Container) terraformType() string {
	if c.needsAzapi() {
		return "azapi_resource"
	}
	return "azurerm_cosmosdb_sql_container"
}

func (c *Container) writeAzapi(out *strings.Builder, all []Container) {
	fmt.Fprintf(out, "  type      = %q\n  name      = %s\n", c.resourceType(), hcl.quote(c.name))
	fmt.Fprintln(out, `  parent_id = "${data.azurerm_cosmosdb_account.account.id}/sqlDatabases/${var.database_name}"`)
	fmt.Fprintf(out, "  body = %s\n", hcl.literal(object{"properties": c.properties(all, "var.creating")}, "  "))
	if c.source != scenario.NoContainer {
		fmt.Fprintf(out, "  depends_on = [%s.%s]\n", all[c.source].terraformType(), symbol(all, c.source))
	}
}

func (c *Container) writeAzurerm(out *strings.Builder) {
	set := func(name string, value any) { fmt.Fprintf(out, "  %-21s = %s\n", name, hcl.literal(value, "  ")) }
	set("name", c.name)
	for _, name := range []string{"resource_group_name", "account_name", "database_name"} {
		set(name, expression("var."+name))
	}
	set("partition_key_paths", expression("["+strings.Join(list.Map(c.paths, hcl.quote), ", ")+"]"))
	set("partition_key_kind", c.keyKind())
	set("partition_key_version", 2)
	if c.ttl != 0 {
		set("default_ttl", c.ttl)
	}
	switch c.mode {
	case cosmos.Manual:
		set("throughput", c.bought("var.creating"))
	case cosmos.Autoscale:
		fmt.Fprintf(out, "\n  autoscale_settings {\n    max_throughput = %s\n  }\n", c.bought("var.creating"))
	}
	fmt.Fprintf(out, "\n  indexing_policy {\n    indexing_mode = %s\n", hcl.literal(c.policy["indexingMode"], ""))
	for _, kind := range []string{"included", "excluded"} {
		for _, entry := range elements(c.policy[kind+"Paths"]) {
			// The service adds this one itself, and azurerm leaves it out of what it reads back.
			if path := textOf(entry, "path"); kind == "included" || path != `/"_etag"/?` {
				fmt.Fprintf(out, "    %s_path { path = %s }\n", kind, hcl.quote(path))
			}
		}
	}
	for _, composite := range elements(c.policy["compositeIndexes"]) {
		out.WriteString("    composite_index {\n")
		for _, term := range elements(composite) {
			order := "Ascending"
			if strings.EqualFold(textOf(term, "order"), "descending") {
				order = "Descending"
			}
			fmt.Fprintf(out, "      index {\n        path  = %s\n        order = %q\n      }\n",
				hcl.quote(textOf(term, "path")), order)
		}
		out.WriteString("    }\n")
	}
	out.WriteString("  }\n")
}

func elements(value any) []any {
	all, _ := value.([]any)
	return all
}

func textOf(entry any, name string) string {
	properties, _ := entry.(object)
	text, _ := properties[name].(string)
	return text
}
