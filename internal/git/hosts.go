package git

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/probe"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// locate reads a URL, with ssh's host aliases followed.
func (g *invocation) locate(url string) forge.Location {
	at := forge.ParseAddress(url)
	host := forge.FoldHost(at.Host)
	if at.SSH && word.Known(host) && !forge.IsListed(host) && !g.named.NameHost(host) && !g.hosts.TakesBareOwners(host) {
		at.Host = g.sshHost(strings.TrimSuffix(at.Host, portOf(at.Host)))
	}
	return g.hosts.Locate(at, func() bool { return g.isGerrit(host) })
}

// isGerrit looks for a sign that a host runs Gerrit, which its name does not show.
func (g *invocation) isGerrit(host string) bool {
	if slices.ContainsFunc(g.cmd.Args, func(arg string) bool { return strings.Contains(arg, "refs/for/") }) {
		return true
	}
	root := g.place().Root
	return root != "" && forge.FoldHost(g.FileSetting(filepath.Join(root, ".gitreview"), "gerrit.host")) == host
}

func portOf(host string) string {
	if strings.Count(host, ":") != 1 {
		return ""
	}
	return host[strings.IndexByte(host, ':'):]
}

// sshHost returns the host that an alias in ssh's configuration stands for.
func (r *Resolver) sshHost(alias string) string {
	if host, asked := r.aliases[alias]; asked {
		return host
	}
	ctx, cancel := context.WithTimeout(r.ctx, time.Second)
	defer cancel()
	r.aliases[alias] = alias
	// Without an answer the alias stays as it is, and so is nobody's. Canonical names would need the network.
	options, _ := probe.Run(ctx, r.env, "ssh", "-G", "-o", "CanonicalizeHostname=no", "--", alias)
	for line := range strings.Lines(options) {
		if name, found := strings.CutPrefix(line, "hostname "); found {
			r.aliases[alias] = strings.TrimSpace(name)
		}
	}
	return r.aliases[alias]
}
