package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/places"
	"github.com/git-guardrails/git-guardrails/internal/plural"
	"github.com/git-guardrails/git-guardrails/internal/replay"
)

func defineReplay(flags *flag.FlagSet) action {
	asJSON := flags.Bool("json", false, "print the report as JSON")
	return func(a *app, paths []string) error {
		var report replay.Report
		if err := a.replay(paths, report.Add); err != nil {
			return err
		}
		if report.Finish(); *asJSON {
			return printJSON(a.stdout, report)
		}
		a.printReplay(report)
		return nil
	}
}

// replay judges the calls in some transcripts, by default all of Claude Code's.
func (a *app) replay(paths []string, visit func(replay.Judged)) error {
	recorded := filepath.Join(places.AgentFolder(a.env), "projects")
	if _, err := os.Stat(recorded); len(paths) == 0 && errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there are no sessions in %s; name a transcript", recorded)
	} else if len(paths) == 0 {
		paths = []string{recorded}
	}
	files, err := replay.Transcripts(paths)
	if err != nil {
		return err
	}
	g := a.newGuard(a.dir, replay.Parts)
	if g.Options.Yours(nil).Empty() {
		a.warn("no owners are set, so every push counts as stopped; to try some, set GIT_GUARDRAILS_ALLOWED_OWNERS for this command")
	}
	return replay.Run(a.ctx, g, files, a.progress(), visit)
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
			fmt.Fprintf(a.stderr, "replayed %.0f of %.0f MB (%d%%)%s", float64(done)/megabyte, float64(total)/megabyte, 100*done/max(1, total), end)
		}
	}
}

func (a *app) printReplay(report replay.Report) {
	a.say(plural.Of(report.Calls, "call"), fmt.Sprintf(": %d would be stopped, and %d put to you.", report.Stopped, report.Asked))
	if report.Unplaced > 0 {
		a.say("Not counted: ", plural.Of(report.Unplaced, "write"), " from folders that are gone.")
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
