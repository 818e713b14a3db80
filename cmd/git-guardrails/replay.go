package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/policy/replay"
	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

func defineReplay(flags *pflag.FlagSet) action {
	asJSON := flags.Bool("json", false, "print the report as JSON")
	return func(a *app, paths []string) error {
		var report replay.Report
		if err := a.replay(paths, report.Add); err != nil {
			return err
		}
		report.Finish()
		if *asJSON {
			return printJSON(a.stdout, report)
		}
		a.printReplay(report)
		return nil
	}
}

// replay judges the calls in some transcripts, by default all that the agents have kept.
func (a *app) replay(paths []string, visit func(replay.Judged)) error {
	if len(paths) == 0 {
		paths = slices.DeleteFunc(agent.TranscriptFolders(a.env), func(folder string) bool {
			_, err := os.Stat(folder)
			return err != nil
		})
	}
	if len(paths) == 0 {
		return fmt.Errorf("there are no sessions in %s; name a transcript",
			strings.Join(agent.TranscriptFolders(a.env), ", "))
	}
	files, err := replay.Transcripts(paths)
	if err != nil {
		return err
	}
	settings := config.LoadIn(a.env, a.dir)
	if !settings.HasOwners() {
		a.warn("no owners are set, so every push counts as stopped; to try some, set " + config.AllowedOwners.Variable())
	}
	g := guard.New(a.ctx, guard.Options{Parts: replay.Parts, Env: a.env, Config: settings, Store: state.Open(a.env)})
	return replay.Run(g, files, a.progress(), visit)
}

// progress redraws one line on a terminal. Elsewhere it adds a line each second, and one at the end of a large input.
func (a *app) progress() func(done, total int64) {
	const megabyte = 1e6
	end, every, last := "\n", time.Second, time.Now()
	if file, isFile := a.stderr.(*os.File); isFile && isTerminal(file) {
		end, every = "\r", time.Second/10
	}
	return func(done, total int64) {
		finished := done == total && total > megabyte
		if finished {
			end = "\n"
		}
		if finished || time.Since(last) > every {
			last = time.Now()
			const format = "replayed %.0f of %.0f MB (%d%%)%s"
			fmt.Fprintf(a.stderr, format, float64(done)/megabyte, float64(total)/megabyte, 100*done/max(1, total), end)
		}
	}
}

func (a *app) printReplay(report replay.Report) {
	a.say(word.Count(report.Calls, "call"),
		fmt.Sprintf(": %d would be stopped, and %d put to you.", report.Stopped, report.Asked))
	if report.Unplaced > 0 {
		a.say("Not counted: ", word.Count(report.Unplaced, "write"), " from folders that are gone.")
	}
	rules := [][]string{{"calls", "a week", "action", "rule", "example"}}
	for _, r := range report.Rules {
		rules = append(rules, []string{strconv.Itoa(r.Calls), fmt.Sprint(r.PerWeek), r.Action, r.Rule, r.Example})
	}
	a.printTable(rules)
	weeks := [][]string{{"week", "calls", "stopped", "asked"}}
	for _, w := range report.Weeks {
		weeks = append(weeks, []string{w.Week, strconv.Itoa(w.Calls), strconv.Itoa(w.Stopped), strconv.Itoa(w.Asked)})
	}
	a.printTable(weeks)
}
