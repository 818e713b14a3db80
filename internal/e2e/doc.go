// Package e2e drives the real Claude Code against a scripted model on loopback. Run it with .ci/e2e.
package e2e
