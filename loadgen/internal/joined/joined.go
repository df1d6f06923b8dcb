// Package joined takes apart what errors.Join has put together.
package joined

// Causes returns the errors that were joined, at any depth, or else the error itself.
func Causes(err error) []error {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return []error{err}
	}
	var all []error
	for _, cause := range joined.Unwrap() {
		all = append(all, Causes(cause)...)
	}
	return all
}
