package git

import (
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/word"
)

// IsGit reports whether a program is git, or git-VERB for one of git's own verbs.
func IsGit(program string) bool {
	verb, dashed := strings.CutPrefix(word.Program(program), "git-")
	return dashed && isShipped(verb) || word.Program(program) == "git"
}

// isShipped reports whether a verb is one of git's own, which no alias can replace.
func isShipped(verb string) bool {
	const common = "status diff log add commit push show branch checkout switch fetch pull rev-parse stash"
	return word.Listed(common, verb) || word.Listed(shippedVerbs, verb)
}

const shippedVerbs = `
add am annotate apply archive backfill bisect blame branch bugreport bundle cat-file check-attr check-ignore
check-mailmap check-ref-format checkout checkout--worker checkout-index cherry cherry-pick clean clone column commit
commit-graph commit-tree config count-objects credential credential-cache credential-cache--daemon credential-store
describe diagnose diff diff-files diff-index diff-pairs diff-tree difftool fast-export fast-import fetch fetch-pack
filter-branch fmt-merge-msg for-each-ref for-each-repo format-patch format-rev fsck fsck-objects fsmonitor--daemon gc
get-tar-commit-id grep hash-object help history hook http-fetch http-push imap-send index-pack init init-db
interpret-trailers last-modified lfs log ls-files ls-remote ls-tree mailinfo mailsplit maintenance merge merge-base
merge-file merge-index merge-ours merge-recursive merge-recursive-ours merge-recursive-theirs merge-subtree
merge-tree mergetool mktag mktree multi-pack-index mv name-rev notes p4 pack-objects pack-refs patch-id pickaxe prune
prune-packed pull push range-diff read-tree rebase receive-pack reflog refs remote remote-ext remote-fd repack
replace replay repo request-pull rerere reset restore rev-list rev-parse revert rm send-email send-pack shortlog show
show-branch show-index show-ref sparse-checkout stage stash status stripspace submodule submodule--helper subtree svn
switch symbolic-ref tag unpack-file unpack-objects update-index update-ref update-server-info upload-archive
upload-archive--writer upload-pack url-parse var verify-commit verify-pack verify-tag version worktree write-tree`
