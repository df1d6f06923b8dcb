package sql

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// The parser never goes back more than one token, so its time is linear. Runs of operators are lists, so that only
// brackets and conditionals make the tree deeper.
var parser = participle.MustBuild[statement](
	participle.Lexer(definition), participle.CaseInsensitive("Keyword", "Ident"), participle.UseLookahead(1))

type statement struct {
	Select *selectQuery `parser:"@@ ';'?"`
}

type selectQuery struct {
	Distinct bool          `parser:"'SELECT' @'DISTINCT'?"`
	Top      *count        `parser:"('TOP' @@)?"`
	Star     bool          `parser:"( @'*'"`
	Value    *expression   `parser:"| 'VALUE' @@"`
	Columns  []*column     `parser:"| @@ (',' @@)* )"`
	From     *fromClause   `parser:"('FROM' @@)?"`
	Where    *whereClause  `parser:"('WHERE' @@)?"`
	GroupBy  []*expression `parser:"('GROUP' 'BY' @@ (',' @@)*)?"`
	Rank     bool          `parser:"('ORDER' 'BY' ((?= 'RANK' (Ident | 'UDF')) @'RANK')?"`
	OrderBy  []*sortItem   `parser:"  @@ (',' @@)*)?"`
	Offset   *count        `parser:"('OFFSET' @@"`
	Limit    *count        `parser:"  'LIMIT' @@)?"`
}

type count struct {
	Pos  lexer.Position
	Text string `parser:"@(Number | Param)"`
}

type column struct {
	Value *expression `parser:"@@"`
	Alias string      `parser:"('AS' @Ident | @Ident)?"`
}

type fromClause struct {
	Tokens  []lexer.Token
	Sources []*source `parser:"@@ ('JOIN' @@)*"`
}

type source struct {
	Pos      lexer.Position
	Each     string       `parser:"((?= Ident 'IN') @Ident 'IN')?"`
	Subquery *selectQuery `parser:"( '(' @@ ')'"`
	Name     string       `parser:"| @Ident"`
	Steps    []*step      `parser:"  @@* )"`
	Alias    string       `parser:"('AS' @Ident | @Ident)?"`
}

type whereClause struct {
	Tokens    []lexer.Token
	Condition *expression `parser:"@@"`
}

type sortItem struct {
	Value      *expression `parser:"@@"`
	Descending bool        `parser:"('ASC' | @'DESC')?"`
}

type expression struct {
	Coalesced []*disjunction `parser:"@@ ('??' @@)*"`
	Then      *expression    `parser:"('?' @@"`
	Else      *expression    `parser:"  ':' @@)?"`
}

type disjunction struct {
	Terms []*conjunction `parser:"@@ ('OR' @@)*"`
}

type conjunction struct {
	Terms []*predicate `parser:"@@ ('AND' @@)*"`
}

type predicate struct {
	Left      *sum          `parser:"@@"`
	Operators []string      `parser:"(@('=' | '!=' | '<>' | '<' | '<=' | '>' | '>=')"`
	Right     []*sum        `parser:"  @@)*"`
	Not       bool          `parser:"( ((?= 'NOT' ('IN' | 'BETWEEN' | 'LIKE')) @'NOT')?"`
	In        []*expression `parser:"  ( 'IN' '(' @@ (',' @@)* ')'"`
	Between   []*sum        `parser:"  | 'BETWEEN' @@ 'AND' @@"`
	Like      *sum          `parser:"  | 'LIKE' @@"`
	Escape    string        `parser:"    ('ESCAPE' @String)? ) )?"`
}

// A sum also holds the operators on bits, whose value is never worked out.
type sum struct {
	First     *product   `parser:"@@"`
	Operators []string   `parser:"(@('+' | '-' | '||' | '&' | '|' | '^' | '<<' | '>>' | '>>>')"`
	Rest      []*product `parser:"  @@)*"`
}

type product struct {
	First     *factor   `parser:"@@"`
	Operators []string  `parser:"(@('*' | '/' | '%')"`
	Rest      []*factor `parser:"  @@)*"`
}

type factor struct {
	Prefixes []string `parser:"@('-' | '+' | '~' | 'NOT')*"`
	Primary  *primary `parser:"@@"`
	Steps    []*step  `parser:"@@*"`
}

type step struct {
	Name  string      `parser:"  '.' @(Ident | Keyword)"`
	Index *expression `parser:"| '[' @@ ']'"`
}

type primary struct {
	Pos      lexer.Position
	Number   string        `parser:"  @Number"`
	String   string        `parser:"| @String"`
	Param    string        `parser:"| @Param"`
	Constant string        `parser:"| @('TRUE' | 'FALSE' | 'NULL' | 'UNDEFINED')"`
	Subquery *subquery     `parser:"| (?= ('EXISTS' | 'ARRAY' | 'ALL' | 'FIRST' | 'LAST')? '(' 'SELECT') @@"`
	Call     *call         `parser:"| (?= 'UDF' | Ident '(') @@"`
	Name     string        `parser:"| @Ident"`
	Group    *expression   `parser:"| '(' @@ ')'"`
	Array    bool          `parser:"| @'['"`
	Elements []*expression `parser:"  (@@ (',' @@)*)? ']'"`
	Fields   []*field      `parser:"| '{' (@@ (',' @@)*)? '}'"`
}

type subquery struct {
	Kind   string       `parser:"@(Keyword | Ident)?"`
	Select *selectQuery `parser:"'(' @@ ')'"`
}

type call struct {
	UDF  bool          `parser:"(@'UDF' '.')?"`
	Name string        `parser:"@Ident"`
	Args []*expression `parser:"'(' (@@ (',' @@)*)? ')'"`
}

type field struct {
	Name  string      `parser:"@(String | Ident | Keyword) ':'"`
	Value *expression `parser:"@@"`
}

func parseSyntax(text string) (*selectQuery, error) {
	if len(text) > MaxLength {
		return nil, &Error{Line: 1, Column: 1, Cause: "the query is longer than the 512 KB that Cosmos DB allows"}
	}
	tokens := lex(text)
	if err := check(tokens); err != nil {
		return nil, err
	}
	tokens = slices.DeleteFunc(tokens, isComment)
	stream := tokenStream(tokens)
	peeker, _ := lexer.Upgrade(&stream) // it fails only where the stream does
	parsed, err := parser.ParseFromLexer(peeker)
	if err != nil {
		return nil, syntaxError(err, tokens)
	}
	return parsed.Select, nil
}

// syntaxError names the token at fault, where the library's message would recite the grammar.
func syntaxError(err error, tokens []lexer.Token) error {
	var fault participle.Error
	if !errors.As(err, &fault) {
		return err
	}
	i := slices.IndexFunc(tokens, func(t lexer.Token) bool { return t.Pos.Offset >= fault.Position().Offset })
	switch {
	case i <= 0:
		return errorAt(tokens[0].Pos, "a query starts with SELECT")
	case tokens[i].EOF():
		return errorAt(tokens[i].Pos, "the query ends too soon, after %.40q", tokens[i-1].Value)
	}
	before, at := strings.ToUpper(tokens[i-1].Value), strings.ToUpper(tokens[i].Value)
	hint := cmp.Or(otherDialects[before+" "+at], otherDialects[at])
	return errorAt(tokens[i].Pos, "unexpected %.40q after %.40q%s", tokens[i].Value, tokens[i-1].Value, hint)
}

// otherDialects says what Cosmos DB has in place of a token, or of two, that other databases take.
var otherDialects = map[string]string{
	"( *":   ": count with COUNT(1)",
	"= =":   ": compare with one =",
	"IS":    ": write IS_NULL(c.name) or IS_DEFINED(c.name)",
	"LIMIT": ": write TOP, or OFFSET 0 before LIMIT",
	"GO":    ": end a query with a semicolon",
}
