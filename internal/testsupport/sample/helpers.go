package sample

import (
	"io"
	"strings"
	"testing"

	"cosmos-loadgen/internal/result"
)

// Render returns what write makes of a result.
func Render(t testing.TB, write func(io.Writer, *result.Result) error, r *result.Result) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out, r); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// WantParts fails the test for each part that text lacks.
func WantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %.600q", part, text)
		}
	}
}

// Must panics on an error.
func Must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
