#!/bin/sh
# Written by `dim init`, which rewrites it. Each of dim's git hooks calls it as:
#     hook EVENT [git's arguments]
# It starts Python only if the event needs it, and it fails only to stop a commit that breaks a claim.
python=@PYTHON@
git_dir=$(git rev-parse --git-dir) || exit 0

rebase_has_more_to_do() {
    grep -v '^noop' "$git_dir/rebase-merge/git-rebase-todo" 2>/dev/null | grep -q '^[a-z]'
}

is_bisect_step() {
    # `bisect reset` returns to where it started before it clears its markers.
    [ -f "$git_dir/BISECT_LOG" ] && [ "$(cat "$git_dir/BISECT_START")" != "$1" ]
}

start() {
    # -E and -P keep the checkout's files off Python's module path.
    if [ -x "$python" ]; then
        "$python" -E -P -m dimag hook "$@" </dev/null
    elif command -v dim >/dev/null; then
        (unset PYTHONPATH && dim hook "$@" </dev/null)
    else
        echo "dim: not found, so its $1 hook did nothing. Install it again, then run \`dim init\`." >&2
    fi
}

tips() {
    git for-each-ref --format='%(objectname)' "$1/memories" "$1/history"
}

# The answer goes through a file, since a stalled ssh would keep a pipe open.
in_time() {
    limit=$(git config dimag.syncTimeout) || limit=30
    answer=$(mktemp) || return 1
    "$@" >"$answer" 2>/dev/null </dev/null &
    job=$!
    (
        [ "${limit%s}" != 0 ] || exit
        trap 'kill "$timer"; exit' TERM
        sleep "${limit%s}" &
        timer=$!
        wait "$timer"
        kill "$job"
    ) >/dev/null 2>&1 </dev/null &
    watch=$!
    wait "$job" 2>/dev/null
    status=$?
    kill "$watch" 2>/dev/null
    cat "$answer"
    rm -f "$answer"
    return "$status"
}

# A hook in git's config stands by for the day that another tool replaces dim's own.
has_been_replaced() {
    hook=$(git rev-parse --git-path hooks)/$1
    case $hook in /dev/null/*) return 1 ;; esac
    ! grep -qs -e '>>> dimag' -e "' dimag $1" "$hook" "$hook.legacy" ".husky/$1" || return 1
    [ -e "$hook" ] || git config core.hooksPath >/dev/null ||
        grep -qsE '"(husky|lefthook|simple-git-hooks)"' package.json
}

# A plain fetch never notices a deleted ref. Over a network, asking is worth it once an hour.
remote_has_lost_them() {
    stamp=${0%/*}/remote-asked
    if [ ! -d "${1#file://}" ]; then
        recent=$(find "$stamp" -mmin -60 -exec cat {} + 2>/dev/null)
        [ "$recent" != "$(echo "$1" | cksum)" ] || return 1
        echo "$1" | cksum >"$stamp"
    fi
    there=refs/dimag
    [ "$(git config --bool "remote.$2.dimagBranches")" != true ] || there=refs/heads/dimag
    theirs=$(in_time env GIT_TERMINAL_PROMPT=0 git ls-remote "$1" "$there/history" "$there/memories") || return 1
    [ "$(echo "$theirs" | cut -f1)" != "$(tips refs/dimag)" ]
}

[ "${DIMAG_CHECKING-}" != "$(pwd -P)" ] || exit 0
[ -z "${DIMAG_STANDBY-}" ] || has_been_replaced "$1" || exit 0
unset DIMAG_STANDBY
case $1 in
post-checkout)
    [ "${4-}" != 0 ] || exit 0
    if ! git symbolic-ref -q HEAD >/dev/null; then
        # A rebase with nothing to replay fires no other hook, so that one goes on.
        if rebase_has_more_to_do || is_bisect_step "${3-}"; then exit 0; fi
    fi
    ;;
post-rewrite)
    if [ "${2-}" = amend ] && [ -d "$git_dir/rebase-merge" ]; then exit 0; fi
    ;;
pre-push)
    # If the user's push names our refs, publishing them first would make it fail.
    refs=$(cat)
    case $refs in *" refs/dimag/"* | *" refs/heads/dimag/memories "* | *" refs/heads/dimag/history "*) exit 0 ;; esac
    [ "$(git config --bool "remote.${2-}.dimag")" = true ] || exit 0
    # Revisions that are held may land with this push.
    if [ -f "${0%/*}/held" ]; then start pushing "$2" "$(echo "$refs" | grep ' refs/heads/' | head -100)"; fi
    if [ "$(tips refs/dimag)" = "$(tips "refs/dimag-remotes/$2")" ]; then
        remote_has_lost_them "${3-}" "$2" || exit 0
    fi
    ;;
pre-commit)
    [ "$(git config --bool dimag.preCommit)" = true ] || exit 0
    ;;
esac
[ "$1" = probe ] || [ -n "$(git for-each-ref --count=1 refs/dimag/memories refs/dimag-remotes)" ] || exit 0

start "$@"
[ "$? $1" != "2 pre-commit" ]
