package table

import (
	"errors"
	"io"
	"regexp"
	"slices"
)

// A bulk file of Elasticsearch or OpenSearch has a line with an action before each document.
var (
	bulkAction  = regexp.MustCompile(`^(index|create|update|delete)$`)
	bulkSetting = regexp.MustCompile(`^(_[a-z_]+|routing|pipeline|version(_type)?|if_\w+|retry_on_conflict|` +
		`require_\w+|dynamic_templates)$`)
)

func isBulkAction(o *outline) bool {
	if !o.is('{') || len(o.children) != 1 {
		return false
	}
	action := o.children[0]
	return action.is('{') && bulkAction.MatchString(action.name) &&
		!slices.ContainsFunc(action.children, func(c *outline) bool { return !bulkSetting.MatchString(c.name) })
}

// nextBulkRow reads the next whole document. Its action has its id, unless it has one of its own.
func (j *jsonRows) nextBulkRow() error {
	for {
		j.in.inRow = 0
		line, err := j.decoder.ReadValue()
		if err != nil {
			return err
		}
		records, _ := outlineRecords(line)
		if len(records) != 1 || !isBulkAction(records[0]) {
			return errors.New(`this is a bulk file, and here an action such as {"index": {}} is due`)
		}
		switch action := records[0].children[0]; action.name {
		case "delete":
			j.changes++
		case "update":
			j.changes++
			if err := j.decoder.SkipValue(); err != nil {
				return lacksDocument(err)
			}
		default:
			return j.readBulkDocument(action.get("_id"))
		}
	}
}

func (j *jsonRows) readBulkDocument(id *outline) error {
	token, err := j.decoder.ReadToken()
	if err != nil || token.Kind() != '{' {
		return lacksDocument(err)
	}
	j.Line = j.line()
	if id != nil && id.kind != 'n' {
		j.set("id", cell{textCell, id.text})
	}
	return j.readObject("")
}

func lacksDocument(err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		return errors.New("no document follows this action")
	}
	return err
}
