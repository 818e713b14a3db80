package process

import (
	"strconv"

	"golang.org/x/sys/unix"
)

func describe(pid int) (parent int, started string, known bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return 0, "", false
	}
	return int(info.Eproc.Ppid), strconv.FormatInt(info.Proc.P_starttime.Nano(), 10), true
}
