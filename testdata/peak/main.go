//go:build unix

// Command peak runs a program and prints its peak memory in MB. A child of the test itself would report the test's.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

func main() {
	cmd := exec.Command(os.Args[1], os.Args[2:]...)
	cmd.Stdin = os.Stdin
	_ = cmd.Run() // A refusal is measured like any other answer.
	perMB := 1e3
	if runtime.GOOS == "darwin" {
		perMB = 1e6
	}
	fmt.Print(float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / perMB)
}
