package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"cosmos-loadgen/loadgen/internal/joined"
	"cosmos-loadgen/loadgen/internal/server/account"
)

// The exit statuses. Scripts depend on them, so none may change.
const (
	statusPassed      = 0
	statusGateFailed  = 1
	statusBadInput    = 2
	statusUnfinished  = 3
	statusInterrupted = 130
)

var (
	// errGate is a failed gate. The summary has said why, so it is not printed.
	errGate        = errors.New("the gate failed")
	errInterrupted = errors.New("interrupted")
)

// servedEnd is the end of a command that runs until Ctrl-C, which is then no interruption. failure may be nil.
type servedEnd struct{ failure error }

func (servedEnd) Error() string { return "served until stopped" }

// inputError is a fault in the user's flags or files.
type inputError struct{ error }

func (e inputError) Unwrap() error { return e.error }

func badInput(err error) error {
	if err == nil {
		return nil
	}
	return inputError{err}
}

func badInputf(format string, args ...any) error { return inputError{fmt.Errorf(format, args...)} }

// statusOf gives the gravest status among an error's causes.
func statusOf(err error) int {
	switch {
	case err == nil:
		return statusPassed
	case errors.Is(err, errInterrupted):
		return statusInterrupted
	case errors.As(err, new(inputError)), errors.As(err, new(*account.MismatchError)):
		return statusBadInput
	case onlyGate(err):
		return statusGateFailed
	default:
		return statusUnfinished
	}
}

func onlyGate(err error) bool {
	return !slices.ContainsFunc(joined.Causes(err), func(cause error) bool { return !errors.Is(cause, errGate) })
}

func withoutCancellation(err error) error {
	return errors.Join(slices.DeleteFunc(joined.Causes(err), func(cause error) bool {
		return errors.Is(cause, context.Canceled) || errors.Is(cause, errGate)
	})...)
}
