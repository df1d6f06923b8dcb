// Package report holds the tests that cover all forms of a result at once. The work is done in its folders:
//
//	table      the tables of keys: a new column, for all forms at once
//	prose      the sentences that the forms share: a new reason or fix
//	render     a folder for each form: a new section is render/html/section_*.go
//	compare    what counts as a regression, between two runs or from night to night
//	anonymize  what may be shared
//	store      reading and writing files
//	migrate    results of earlier releases
package report
