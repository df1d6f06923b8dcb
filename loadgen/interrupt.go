package main

import (
	"context"
	"fmt"
	"time"
)

// stopDelay is how long a command gets to end by itself after a signal. It leaves time for an incomplete report.
const stopDelay = 700 * time.Millisecond

// executeOrStop is execute, but it does not wait for a command that computes on after ctx has ended.
// The caller must then end the process.
func executeOrStop(ctx context.Context, p *process, args []string) int {
	ended := make(chan int, 1)
	go func() { ended <- execute(ctx, p, args) }()
	select {
	case status := <-ended:
		return status
	case <-ctx.Done():
	}
	select {
	case status := <-ended:
		return status
	case <-time.After(stopDelay):
	}
	select {
	case status := <-ended:
		return status
	case p.shield.taken <- struct{}{}: // now the command cannot raise it
		fmt.Fprintln(p.stderr, errInterrupted)
		return statusInterrupted
	}
}

// shield keeps the process alive while ending it would leave something behind: part of a file, a container or a
// database. Only the command's own goroutine raises it.
type shield struct {
	// taken is a lock that a select can wait for.
	taken chan struct{}
	depth int
}

func newShield() *shield { return &shield{taken: make(chan struct{}, 1)} }

// during shields work, which should be short.
func (s *shield) during(work func() error) error {
	s.untilExit()
	err := work()
	s.depth--
	if s.depth == 0 {
		<-s.taken
	}
	return err
}

// untilExit shields the rest of the command, whose last words say what was removed and written. From here on each
// long computation must heed its context, or go through package abandon.
func (s *shield) untilExit() {
	if s.depth == 0 {
		s.taken <- struct{}{}
	}
	s.depth++
}
