package git

// Plan is what a program that works through git does, in the terms of this model.
type Plan struct {
	World World
	// Commands are the git commands that stand for it, each with the program first.
	Commands []Command
	// Writes and Online are as in an Effect, for what it does besides.
	Writes, Online bool
	Children       []Child
}
