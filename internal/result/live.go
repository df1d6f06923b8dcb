package result

import (
	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/note"
)

// ServerThrottles reports whether a live run took its 429s and charges from the server, and not from the governor.
func ServerThrottles(r *Result) bool {
	return VerdictSource(r) == Measured || r.Target.Throttle == ThrottleServer
}

// ServerThrottled is how many of the throttled requests the server itself refused.
func ServerThrottled(f *Figures) int64 {
	if f == nil || f.Wire == nil {
		return 0
	}
	return f.Wire.ServerThrottled
}

// ServerThrottling is the warning for a governed run whose server sent 429s of its own, and else nil.
func (r *Result) ServerThrottling() *note.Note {
	var throttled, forwarded int64
	for i := range r.Keys {
		if live := r.Keys[i].Live; live != nil && live.Wire != nil {
			throttled += live.Wire.ServerThrottled
			forwarded += live.Wire.Forwarded
		}
	}
	if throttled == 0 || ServerThrottles(r) {
		return nil
	}
	return new(note.ServerThrottled.With(format.Count(throttled), format.Count(forwarded)))
}

// LivePhases are the phases as the live run played them.
func LivePhases(r *Result) []Phase {
	if r.Target.Played != nil {
		return r.Target.Played.Phases
	}
	return r.Scenario.Phases
}

// HasLiveFigures reports whether live figures stand beside the model's.
func HasLiveFigures(r *Result) bool { return AnyKey(r, func(k Key) bool { return k.Live != nil }) }

// LiveFigures picks what was measured for a key, which may be nil.
func LiveFigures(r *Result) func(*Key) *Figures {
	if VerdictSource(r) == Measured {
		return func(k *Key) *Figures { return &k.Figures }
	}
	return func(k *Key) *Figures { return k.Live }
}

// ModelFigures picks what the model says of a key's live run, which may be nil.
func ModelFigures(r *Result) func(*Key) *Figures {
	if VerdictSource(r) == Measured {
		return func(k *Key) *Figures { return k.Predicted }
	}
	return func(k *Key) *Figures { return k.ModelAtScale }
}
