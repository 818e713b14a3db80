package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/git-guardrails/git-guardrails/internal/demo"
)

func (a *app) demo([]string) error {
	// An interrupt, or a pager that quits, must not leave the temporary folder behind.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGPIPE)
	return demo.Run(a.ctx, a.env, a.stdout)
}
