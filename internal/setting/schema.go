package setting

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/scenarios"
)

// schema is as much of a JSON schema as leads to the settings.
type schema struct {
	Setting
	Ref        string              `json:"$ref"`
	Defs       members             `json:"$defs"`
	Properties members             `json:"properties"`
	Additional jsontext.Value      `json:"additionalProperties"`
	Items      *schema             `json:"items"`
	AnyOf      []*schema           `json:"anyOf"`
	Enum       []string            `json:"enum"`
	Takes      map[string][]string `json:"x-takes"`
}

// members keeps the order of an object's members, which a map would lose.
type members []*schema

func (m *members) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != '}' {
		member := &schema{}
		err = cmp.Or(json.UnmarshalDecode(decoder, &member.Name), json.UnmarshalDecode(decoder, member))
		*m = append(*m, member)
	}
	_, endErr := decoder.ReadToken()
	return cmp.Or(err, endErr)
}

func (m members) get(name string) *schema {
	return cmp.Or(list.Find(m, func(s *schema) bool { return s.Name == name }), &schema{})
}

func readSchema() map[string]Section {
	root := &schema{Setting: Setting{Name: Top}}
	if err := json.Unmarshal([]byte(scenarios.Schema), root); err != nil {
		panic(err) // it is built in
	}
	sections := map[string]Section{}
	for _, definition := range append(members{root}, root.Defs...) {
		section := Section{Takes: definition.Takes}
		for _, property := range definition.Properties {
			section.Settings = append(section.Settings, root.setting(property))
		}
		sections[definition.Name] = section
	}
	return sections
}

// setting gives a property that refers to another that one's privacy, and its reason for not being drawn.
func (root *schema) setting(property *schema) Setting {
	s, target := property.Setting, root.target(property)
	s.Privacy = cmp.Or(s.Privacy, target.Privacy)
	s.NamePrivacy = cmp.Or(s.NamePrivacy, target.NamePrivacy)
	s.NotDrawn = cmp.Or(s.NotDrawn, target.NotDrawn)
	s.Section = root.sectionIn(property)
	if property.Items != nil {
		s.Words = property.Items.Enum
	}
	return s
}

// target returns the definition, or the property of one, that a schema refers to. It is empty for none.
func (root *schema) target(s *schema) *schema {
	definition, property, isProperty := strings.Cut(strings.TrimPrefix(s.Ref, "#/$defs/"), "/properties/")
	if isProperty {
		return root.Defs.get(definition).Properties.get(property)
	}
	return root.Defs.get(definition)
}

// sectionIn finds the section that a schema allows: itself, as one of its choices, or in its list or map.
func (root *schema) sectionIn(s *schema) string {
	switch {
	case s == nil:
		return ""
	case s.Properties != nil:
		return s.Name
	case s.Ref != "":
		return root.sectionIn(root.target(s))
	}
	// Where a map has no names of the user's, additionalProperties is false or absent.
	if named := new(schema); json.Unmarshal(s.Additional, named) == nil {
		return root.sectionIn(named)
	}
	section := root.sectionIn(s.Items)
	for _, choice := range s.AnyOf {
		section = cmp.Or(section, root.sectionIn(choice))
	}
	return section
}
