package result

import "slices"

// Source says where a set of Figures came from.
type Source string

// The sources.
const (
	Modelled        Source = "modelled"
	Measured        Source = "measured"
	ModelledAtScale Source = "modelled-at-scale"
)

// KeyRun is one of a key's sets of Figures.
type KeyRun struct {
	Source Source
	*Figures
}

// VerdictSource is the source of each key's own Figures.
func VerdictSource(r *Result) Source {
	if r.Verdict.Basis == BasisMeasured {
		return Measured
	}
	return Modelled
}

// Runs lists the Figures that a key has, its own first.
func Runs(r *Result, k *Key) []KeyRun {
	all := []KeyRun{{VerdictSource(r), &k.Figures}, {Measured, k.Live}, {ModelledAtScale, k.ModelAtScale},
		{Modelled, k.Predicted}}
	return slices.DeleteFunc(all, func(run KeyRun) bool { return run.Figures == nil })
}
