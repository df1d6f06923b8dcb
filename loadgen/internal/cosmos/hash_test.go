package cosmos

import (
	"encoding/json"
	"os"
	"slices"
	"testing"
)

// The vectors were computed with Microsoft's @azure/cosmos 4.10.1.
func TestEffectiveKeyMatchesMicrosoftsSDK(t *testing.T) {
	data, err := os.ReadFile("testdata/hash-vectors.json")
	if err != nil {
		t.Fatal(err)
	}
	var vectors []struct {
		Key []any
		EPK string
	}
	if err := json.Unmarshal(data, &vectors); err != nil || len(vectors) == 0 {
		t.Fatalf("%d vectors, error %v", len(vectors), err)
	}
	for _, vector := range vectors {
		var levels []Value
		var encoded []byte
		for _, level := range vector.Key {
			levels = append(levels, valueOf(level))
			encoded = AppendEncoded(encoded, valueOf(level))
		}
		if back := Decode(encoded); !slices.Equal(back, levels) {
			t.Errorf("%v decodes as %v", levels, back)
		}
		if got := EffectiveKey(levels...); got != vector.EPK {
			t.Errorf("%v: effective key %s, want %s", vector.Key, got, vector.EPK)
		}
		if want, err := ParsePosition(vector.EPK); err != nil || PositionOf(levels...) != want {
			t.Errorf("%v: position %x, want %x (%v)", vector.Key, PositionOf(levels...), want, err)
		}
	}
}

func valueOf(decoded any) Value {
	switch v := decoded.(type) {
	case nil:
		return Value{Kind: Null}
	case bool:
		if v {
			return Value{Kind: True}
		}
		return Value{Kind: False}
	case float64:
		return Num(v)
	case string:
		return Text(v)
	default:
		return Value{}
	}
}
