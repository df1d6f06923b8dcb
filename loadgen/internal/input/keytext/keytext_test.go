package keytext

import "testing"

func TestSpelling(t *testing.T) {
	for _, c := range [][2]string{
		{Name("address.zip code"), "address-zip-code"},
		{Path("address.zip"), "/address/zip"},
		{Hierarchy("tenant", "a, b"), `[/tenant, "/a, b"]`},
		{Joined("tenant", "day(at)"), `"{tenant}_{day(at)}"`},
		{Bucketed("tenant", "id", "32"), `"{tenant}-{hash(id, 32)}"`},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}
