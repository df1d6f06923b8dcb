package anonymize

import "testing"

func TestACommandKeepsItsVerbAndItsHarmlessValues(t *testing.T) {
	for _, command := range []string{"loadgen proxy --partitions 4", "loadgen proxy --throttle model --partitions 4"} {
		if got := newAliases().command(command); got != command {
			t.Errorf("%q becomes %q", command, got)
		}
	}
}
