//go:build !linux && !darwin

package process

func describe(int) (parent int, started string, known bool) { return 0, "", false }
