// Package acceptance tests the built program from the outside, as an agent and a user meet it.
package acceptance
