// Package pwsh parses the PowerShell that agents write, into the tree that the walk follows.
//
// Control flow becomes mvdan's own nodes, so `if`, the loops, functions, && and redirections are followed by the code
// that follows them in bash. What bash has no word for becomes one of the few nodes below. Classes, enums and
// workflows are not read.
package pwsh

import "mvdan.cc/sh/v3/syntax"

// Op is the kind of an expression.
type Op uint8

// The kinds. Each comment says what an Expr's Value, Operands and Body then hold.
const (
	Text      Op = iota // Value
	Number              // Value, as written
	Variable            // Value is its name, with any scope or drive
	Splat               // @name: Operands is the variable
	Joined              // a string with values in it: Operands
	List                // a, b: Operands. As an argument, Value is its text
	Table               // @{…}: Operands are keys and values in turn
	Block               // {…}: Value is the text within
	Output              // $(…) and (…): Body
	Array               // @(…): Body
	Member              // Operands are the object and the name
	Index               // Operands are the object and the index
	Method              // Operands are the object, the name and the arguments
	Static              // [Type]::Name(…): Value is "type::name", and Operands are the arguments
	Cast                // Value is the type, and Operands the one value
	Operator            // Value, in lower case, with one, two or three Operands
	Assign              // Value is "=", "+=" or the like, Operands the target, and Body gives the value
	Parameter           // -Name: Value. With a colon, Operands is its value
	Path                // the target of a redirection: Operands
	Opaque              // anything else. Operands are still evaluated
)

// Expr is an expression. It stands in a syntax.Word as that word's only part.
type Expr struct {
	syntax.Lit
	Op       Op
	Operands []*Expr
	Body     []*syntax.Stmt
	// Bare says that it was written as an argument with no quotes, where ~ and wildcards count.
	Bare bool
}

// ExprIn returns the expression that a word stands for, or nil for a word of another shell's.
func ExprIn(node syntax.Node) *Expr {
	if word, isWord := node.(*syntax.Word); isWord && word != nil && len(word.Parts) == 1 {
		expr, _ := word.Parts[0].(*Expr)
		return expr
	}
	return nil
}

func (e *Expr) word() *syntax.Word { return &syntax.Word{Parts: []syntax.WordPart{e}} }

// command makes a node a syntax.Command with a place in the text.
type command = syntax.Block

// Emit writes an expression's value to the output, unless it is an assignment.
type Emit struct {
	command
	Value *Expr
}

// Test ends with an expression's truth as its status.
type Test struct {
	command
	Value *Expr
}

// Call runs a cmdlet, a function, a script, a script block or a program.
type Call struct {
	command
	Args []*Expr
	// Dot says that it runs in the caller's scope.
	Dot bool
}

// Pipeline gives each stage the output of the one before. All run in the current shell.
type Pipeline struct {
	command
	Stages []*syntax.Stmt
}

// Try is try, with its catch blocks and its finally.
type Try struct {
	command
	Body, Finally []*syntax.Stmt
	Catches       [][]*syntax.Stmt
}

// Throw ends all that is running, up to the nearest catch.
type Throw struct{ command }

// Params gives a function's or a script's arguments their names.
type Params struct {
	command
	List []Param
}

// Param is one declared parameter.
type Param struct {
	Name    string
	Aliases []string
	Default *Expr
	// Switch takes no value, and Rest takes all the arguments that are left.
	Switch, Rest bool
}

// Invoke returns statements that run a script block's text in the caller's scope.
func Invoke(block string) []*syntax.Stmt {
	code := &Expr{Op: Block}
	code.Value = block
	return []*syntax.Stmt{{Cmd: &Call{Args: []*Expr{code}, Dot: true}}}
}
