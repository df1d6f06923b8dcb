package anonymize

import (
	"maps"
	"strings"
)

// scenarioSettings is the allow-list of a scenario's text, by the schema's definition and setting. A setting without a
// line here is dropped, and a test against the schema asks for that line.
var scenarioSettings map[string]rule

// The table refers to itself through section, which a variable's initializer may not.
func init() {
	name, operation, template := scalars(userName), scalars(operationName), scalars((*aliases).template)
	field := scalars(fieldName)
	overrides := named(fieldName, section("override"))
	scenarioSettings = map[string]rule{
		"scenario.version":     plain,
		"scenario.name":        scalars(fileName),
		"scenario.description": omitted,
		"scenario.seed":        plain,
		"scenario.start":       omitted, // the values of time fields begin there
		"scenario.container":   section("container"),
		"scenario.items":       section("items"),
		"scenario.trace":       section("trace"),
		"scenario.operations":  named(operationName, section("operation")),
		"scenario.load":        section("phase"),
		"scenario.keys":        named(userName, keyLevels),
		"scenario.designs":     named(userName, section("design")),
		"scenario.chosen":      name,
		"scenario.guessed":     plain,
		"scenario.client":      section("client"),
		"scenario.limits":      section("limits"),
		"scenario.growth":      section("growth"),
		"scenario.prices":      section("prices"),

		"container.throughput":  plain,
		"container.mode":        plain,
		"container.partitions":  plain,
		"container.consistency": plain,
		"container.burst":       plain,
		"container.slack":       plain,
		"container.scaling":     plain,
		"container.indexing":    omitted,
		"container.regions":     plain,

		"design.containers": named(userName, section("named_container")),
		"design.operations": named(operationName, section("operation")),

		"named_container.key":      keyLevels,
		"named_container.indexing": omitted,
		"named_container.types":    name,
		"named_container.only":     named(fieldName, fieldValues),
		"named_container.copy_of":  name,
		"named_container.index_of": name,
		"named_container.size":     plain,
		"named_container.indexed":  plain,

		"step.do":    operation,
		"step.times": plain,
		"step.async": plain,

		"items.size":      plain,
		"items.indexed":   plain,
		"items.existing":  plain,
		"items.age":       plain,
		"items.fields":    named(fieldName, section("field")),
		"items.types":     named(userName, section("type")),
		"items.id":        template,
		"items.sample":    omitted,
		"items.id_within": field,

		"type.share":   plain,
		"type.size":    plain,
		"type.indexed": plain,
		"type.id":      template,
		"type.ttl":     plain,
		"type.sample":  omitted,
		"type.has":     field,

		"field.distinct":     plain,
		"field.values":       fieldValues,
		"field.zipf":         plain,
		"field.hot":          fieldValues,
		"field.missing":      plain,
		"field.range":        rangeFromOne,
		"field.unique":       plain,
		"field.time":         plain,
		"field.sequence":     plain,
		"field.format":       scalars((*aliases).format),
		"field.from":         field,
		"field.within":       field,
		"field.distinct_for": fieldValues,
		"field.lifetime":     plain,
		"field.grows":        plain,

		"override.distinct": plain,
		"override.values":   fieldValues,
		"override.zipf":     plain,
		"override.hot":      fieldValues,
		"override.missing":  plain,

		"operation.kind":                plain,
		"operation.share":               plain,
		"operation.type":                name,
		"operation.fields":              overrides,
		"operation.size":                plain,
		"operation.indexed":             plain,
		"operation.limits":              sectionOr("limits", plain),
		"operation.ru":                  plain,
		"operation.knows":               field,
		"operation.pick":                sectionOr("pick", plain),
		"operation.changes":             field,
		"operation.new":                 plain,
		"operation.sql":                 scalars(func(*aliases, string) string { return hidden }), // it holds data
		"operation.page":                plain,
		"operation.where":               field,
		"operation.since":               named(fieldName, plain),
		"operation.order_by":            field,
		"operation.limit":               plain,
		"operation.matches":             plain,
		"operation.aggregate":           plain,
		"operation.ru_per_partition":    plain,
		"operation.ru_per_1000_matches": plain,
		"operation.count":               plain,
		"operation.steps":               operation,
		"operation.then":                sectionOr("step", operation),
		"operation.in":                  name,
		"operation.same":                field,

		"pick.recent": plain,
		"pick.zipf":   plain,

		"phase.name":   scalars(phaseName),
		"phase.for":    plain,
		"phase.rate":   plain,
		"phase.to":     plain,
		"phase.curve":  plain,
		"phase.warmup": plain,
		"phase.spike":  plain,
		"phase.plus":   named(operationName, plain),
		"phase.fields": overrides,

		"level.by":    field,
		"level.cases": named((*aliases).namedValue, template),
		"level.else":  template,

		"trace.file":      scalars((*aliases).traceFile),
		"trace.time":      field,
		"trace.rows":      field,
		"trace.container": omitted,
		"trace.rate":      plain,
		"trace.speed":     plain,
		"trace.spread":    plain,
		"trace.max_gap":   plain,
		"trace.operation": field,
		"trace.size":      field,
		"trace.batch":     field,
		"trace.ru":        field,
		"trace.dates":     plain,
		"trace.decimal":   plain,

		"client.retries":  plain,
		"client.max_wait": plain,

		"limits.throttled": plain,
		"limits.failed":    plain,
		"limits.lag":       plain,
		"limits.p99":       plain,

		"growth.per_day": plain,
		"growth.horizon": plain,
		"growth.traffic": plain,
		"growth.ttl":     plain,

		"prices.currency":   scalars((*aliases).currency),
		"prices.manual":     plain,
		"prices.autoscale":  plain,
		"prices.serverless": plain,
		"prices.storage":    plain,
	}
	// A design's container takes all the settings of the top-level one too.
	for setting, rule := range maps.Clone(scenarioSettings) {
		if strings.HasPrefix(setting, "container.") {
			scenarioSettings["named_"+setting] = rule
		}
	}
}
