package export

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// What a port is likeliest to get wrong: encodings, the spelling of numbers, zones and the ISO week's year.
var (
	trialValues = []cosmos.Value{
		cosmos.Text("contoso"), cosmos.Text("Zoë 東京 😀"), cosmos.Num(42), cosmos.Num(-0.00000015), cosmos.Num(1e21),
		{Kind: cosmos.True}, {Kind: cosmos.Null}, {},
	}
	trialTimes = []cosmos.Value{
		cosmos.Text("2026-03-30T12:00:00.000Z"), cosmos.Text("2027-01-01T00:30:00+01:00"),
		cosmos.Text("2024-12-30T23:59:59.999Z"), {},
	}
)

// vectors are made-up items with their keys, as JSON. Each case of the key gets one.
func vectors(container string, key *scenario.Key, fields []scenario.Field) []string {
	var lines []string
	add := func(row int, by scenario.FieldID, value cosmos.Value) {
		item := trial{fields: fields, row: row, by: by, byValue: value, document: object{}}
		values := list.Map(list.Map(key.Levels, item.level), plain)
		line := asciiJSON(object{"container": container, "item": item.document, "key": values})
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	for row := range trialValues {
		add(row, scenario.NoField, cosmos.Value{})
	}
	for _, level := range key.Levels {
		for i, c := range level.Cases {
			add(i, level.By, c.Value)
		}
	}
	return lines
}

// trial is an item whose document gains each field as the key reads it.
type trial struct {
	fields   []scenario.Field
	row      int
	by       scenario.FieldID
	byValue  cosmos.Value
	document object
}

func (t *trial) value(f scenario.FieldID) cosmos.Value {
	value := trialValues[(t.row+int(f))%len(trialValues)]
	switch {
	case f == t.by:
		value = t.byValue
	case t.fields[f].Kind == scenario.FieldIsTime:
		value = trialTimes[t.row%len(trialTimes)]
	}
	if value.Kind != cosmos.Missing {
		scenario.SetProperty(t.document, t.fields[f].Path(), plain(value))
	}
	return value
}

func (t *trial) level(level scenario.Level) cosmos.Value {
	template := &level.Else
	if level.By != scenario.NoField {
		template = level.For(t.value(level.By))
	}
	if template.Path {
		return t.value(template.Parts[0].Field)
	}
	return cosmos.Text(strings.Join(list.Map(template.Parts, t.part), ""))
}

func (t *trial) part(part scenario.Part) string {
	switch part.Kind {
	case scenario.PartField:
		return string(t.value(part.Field).AppendText(nil))
	case scenario.PartHash:
		return strconv.Itoa(traffic.Bucket(t.value(part.Field).AppendText(nil), part.Buckets))
	case scenario.PartRandom:
		return "0"
	case scenario.PartPeriod:
		at, err := time.Parse(time.RFC3339, t.value(part.Field).Str)
		if err != nil {
			return "" // the time is missing
		}
		name, _, _ := part.Period.Bucket(at)
		return name
	default:
		return part.Text
	}
}

func plain(value cosmos.Value) json.RawMessage { return json.RawMessage(value.JSON()) }
