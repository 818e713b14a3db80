package resolve

import (
	"context"
	"strings"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/probe"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// locate is ParseURL with ssh's host aliases followed.
func (r *Resolver) locate(url string) Repo {
	at := parseAddress(url)
	if at.host == "" {
		return Repo{}
	}
	repo := NewRepo(at.host, at.path)
	if at.ssh && word.Known(repo.Host) && !r.owners.knowsHost(repo.Host) {
		repo.Host = r.sshHost(strings.TrimSuffix(at.host, portOf(at.host)))
	}
	return repo
}

func portOf(host string) string {
	if strings.Count(host, ":") != 1 {
		return ""
	}
	return host[strings.IndexByte(host, ':'):]
}

// sshHost returns the host that an alias in ssh's configuration stands for.
func (r *Resolver) sshHost(alias string) string {
	if host, asked := r.hosts[alias]; asked {
		return host
	}
	ctx, cancel := context.WithTimeout(r.ctx, time.Second)
	defer cancel()
	host := alias
	// Without an answer the alias stays as it is, and so is nobody's. Canonical names would need the network.
	options, _ := probe.Run(ctx, r.env, "ssh", "-G", "-o", "CanonicalizeHostname=no", "--", alias)
	for line := range strings.Lines(options) {
		if name, found := strings.CutPrefix(line, "hostname "); found {
			host = strings.TrimSpace(name)
		}
	}
	if r.hosts == nil {
		r.hosts = map[string]string{}
	}
	r.hosts[alias] = foldHost(host)
	return r.hosts[alias]
}
