// Package e2e drives each real client against a scripted model on loopback. Run it with .ci/e2e.
package e2e
