package result

// Remedies is every fix for one container. Every figure in it is modelled.
type Remedies struct {
	// Today has the container's key alone, and TodayCost is its monthly bill, or 0 if it has none.
	Today     *Result
	TodayCost float64
	// Unbuilt marks a container that is only planned.
	Unbuilt bool
	// OnGuesses is set where the operations or the data are guessed, so only a change of settings is advised.
	OnGuesses bool
	// Fixes holds those that help, cheapest first, and then the rest.
	Fixes []Remedy
}

// Remedy is one fix.
type Remedy struct {
	// Kind is throughput, billing-mode, burst, redistribute, leaner-index, global-index, copy, own-container,
	// fewer-partitions or new-key.
	Kind string
	// Hindrance says why it was not tried or gains nothing. Key is what the model found of it, if it was tried.
	Hindrance string
	Key       *Key
	// Field and Value are what it isolates, or Field what a copy is keyed by. Operations are a copy's reads.
	Field      string
	Value      []Value
	Operations []string

	// The rest is set only for a fix that helps. Entry is its design, to paste under designs.
	Entry                   string
	Containers              []RemedyContainer
	MonthlyCost, OneOffCost float64
	// Splits marks one for which partitions must split. Move fills its new container, if it has one.
	Splits bool
	Move   *RekeyPlan
	// Take marks the one that is advised.
	Take bool
}

// RemedyContainer is one container of a fix.
type RemedyContainer struct {
	// Key is as a scenario writes it.
	Key string
	Container
	// CreateAt, unless 0, is the throughput that a new one must start at to get its partitions.
	CreateAt float64
}
