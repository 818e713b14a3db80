package process

import (
	"os"
	"strconv"
	"strings"
)

func describe(pid int) (parent int, started string, known bool) {
	// These count from the field after the program's name, which may hold spaces.
	const parentField, startField = 1, 19
	text, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	fields := strings.Fields(string(text[strings.LastIndexByte(string(text), ')')+1:]))
	if err != nil || len(fields) <= startField {
		return 0, "", false
	}
	parent, err = strconv.Atoi(fields[parentField])
	return parent, fields[startField], err == nil
}
