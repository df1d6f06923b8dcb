package document

import (
	"strings"
	"testing"
)

func mustRead(t *testing.T, text string) *Node {
	t.Helper()
	root, problems := Read(text)
	if len(problems) > 0 {
		t.Fatalf("%v in\n%s", problems, text)
	}
	return root
}

func TestSpelling(t *testing.T) {
	for text, want := range map[string]string{"No": `"No"`, "/a/b": "/a/b", "007": `"007"`, "a b": `"a b"`} {
		if got := Text(text).String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	for _, text := range []string{
		"", "null", "true", "1.5", "1e3", "a: b", "a, b", "a #b", "{a}", "*a", "<<", "? a", "a\nb: c", " a", "é\ufffd",
		`"a"`,
	} {
		for _, node := range []func(string) *Node{Text, BareText} {
			written := Layout{}.Write(BlockMap().AddEntry(node(text), node(text)).Add("list", List(node(text))))
			root := mustRead(t, written)
			for _, n := range []*Node{root.Entries[0].Key, root.Entries[0].Value, root.Get("list").Items[0]} {
				if n.Value() != text {
					t.Errorf("%q is read back as %#v from\n%s", text, n.Value(), written)
				}
			}
		}
	}
}

func TestCommentsStandWhereTheyWerePut(t *testing.T) {
	phase := BlockMap().Add("for", Plain("1h").Comment("beside")).Add("curve", Verbatim("[1,2]")).Remark("below")
	root := BlockMap().Remark("above").Add("fields", BlockMap()).AddSection("load", BlockList(phase).Comment("all"))
	const want = `# above
fields: {}

load:           # all
  - for: 1h     # beside
    curve: [1,2]
    # below
`
	if got := (Layout{CommentColumn: 16}).Write(root); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestAnEditLeavesTheTreeAsItWas(t *testing.T) {
	const text = "a: 1\nb:\n  - {c: \"2\"}\nd: x, y\n"
	root := mustRead(t, text)
	edited := BlockMap().Add("a", Plain(3)).Over(root.Without("d"))
	if got, want := (Layout{}).Write(edited), "a: 3\nb:\n  - {c: \"2\"}\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	if got := (Layout{}).Write(root); got != text {
		t.Errorf("the tree became\n%s", got)
	}
}

func TestABuiltTreeHasTheDigestOfItsText(t *testing.T) {
	built := BlockMap().Add("key", Verbatim(`[/a, "{b}"]`)).Add("only", Map().Add("a b", List(Plain(1))))
	var before, after strings.Builder
	built.WriteCanonical(&before)
	mustRead(t, Layout{}.Write(built)).WriteCanonical(&after)
	if before.String() != after.String() {
		t.Errorf("%s is read back as %s", &before, &after)
	}
}
