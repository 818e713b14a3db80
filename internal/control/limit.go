package control

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

func defineLimit(flags *pflag.FlagSet) Action {
	revoke := flags.Bool("revoke", false, "take the owners from the folder's limit, or with none lift it")
	return func(u *User, operands []string) error {
		if len(operands) == 0 && !*revoke {
			u.showLimits()
			return nil
		}
		if len(operands) == 0 || len(operands) == 1 && !*revoke {
			return Misuse("limit takes a folder, then its owners")
		}
		if u.Confined != nil {
			return u.Confined
		}
		owners, faults := forge.ParseEntries(word.Items(strings.Join(operands[1:], " ")), forge.GrantEntry)
		if err := errors.Join(append(faults, owners.PrefixFaults(u.Config.Hosts)...)...); err != nil {
			return err
		}
		return u.changeLimit(cmp.Or(config.FolderPath(operands[0], u.Env), word.Path(u.Dir, operands[0])), owners, *revoke)
	}
}

func (u *User) changeLimit(folder string, owners forge.Entries, revoke bool) error {
	info, missing := os.Stat(folder)
	if missing == nil && !info.IsDir() || strings.Contains(folder, "*") || !word.IsAbs(folder) {
		return fmt.Errorf("%s is not a folder", folder)
	}
	changed, err := config.Edit(u.Env, func(file config.File) {
		if revoke {
			file.RemoveLimit(folder, owners)
		} else {
			file.SetLimit(folder, owners)
		}
	})
	switch {
	case err != nil:
		return fmt.Errorf("%w; nothing was changed", err)
	case revoke && !changed:
		u.notice("your settings file has no such limit on ", u.Env.Abbreviate(folder), "; nothing changed")
	case !revoke && missing != nil:
		u.notice(u.Env.Abbreviate(folder), " does not exist; the limit holds once it does")
	}
	u.Config = u.Config.Reload()
	u.showLimits()
	return nil
}

func (u *User) showLimits() {
	if len(u.Config.Limits) == 0 {
		u.say("No folder has a limit.")
	}
	for _, limit := range u.Config.Limits {
		u.say("Under ", limit.Folder, " only these are yours: ", listed(names(limit.Owners)), "  (", limit.Source, ")")
	}
}

func listed(items []string) string { return cmp.Or(strings.Join(items, ", "), "none") }
