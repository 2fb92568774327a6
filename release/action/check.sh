#!/usr/bin/env bash
# The last step of action.yml: runs `kubeschema check`. It must run on the bash 3.2 of macOS.
set -euo pipefail
# shellcheck source=release/action/fail.sh
source "$(dirname "$0")/fail.sh"

command=(kubeschema check --output github)

# Adds the words of the input named $1, whose text is $2. xargs knows quotes, and expands and runs nothing.
add_words() {
  [[ $2 =~ [^[:space:]] ]] || return 0
  local words=$RUNNER_TEMP/kubeschema/words word
  printf '%s\n' "$2" | tr -d '\r' | xargs printf '%s\0' >"$words" || fail "The input $1 has a quote that is not closed."
  while IFS= read -r -d '' word; do command+=("$word"); done <"$words"
}

# Prints the commit that the change starts from, or nothing if the event is no proposed change.
base_of_event() {
  case $GITHUB_EVENT_NAME in pull_request | merge_group) ;; *) return 0 ;; esac
  # GitHub's test merge may be on a newer base than the event names. A shallow clone hides parents, so the commit is read raw.
  if [ "$GITHUB_EVENT_NAME" = pull_request ] && [ "$(git rev-parse HEAD)" = "$GITHUB_SHA" ]; then
    git cat-file commit HEAD | awk '/^$/ { is_message = 1 } !is_message && $1 == "parent" && !seen++ { print $2 }'
  else
    # Against the base's tip, a branch would seem to undo what has landed since it forked. Only a deep clone knows that fork.
    git merge-base HEAD "$EVENT_BASE" 2>/dev/null || echo "$EVENT_BASE"
  fi
}

# Prints the commit that a revision names, and fetches it if the checkout lacks it.
obtain() {
  git rev-parse --quiet --verify --end-of-options "$1^{commit}" && return
  # Anything else could be a refspec, with which git would write to the checkout's branches.
  git check-ref-format --allow-onelevel "refs/$1" || return
  local fetch=(git fetch --quiet --no-tags --no-recurse-submodules)
  # A depth would cut a whole clone short for the job's later steps.
  if [ "$(git rev-parse --is-shallow-repository)" = true ]; then fetch+=(--depth=1); fi
  "${fetch[@]}" --end-of-options origin "${1#origin/}" && git rev-parse --verify 'FETCH_HEAD^{commit}'
}

case $INPUT_BASE in
  none) base= ;;
  auto) base=$(base_of_event) ;;
  *) base=$INPUT_BASE ;;
esac
if [ -n "$base" ]; then
  commit=$(obtain "$base") ||
    fail "The base is not in the checkout, and cannot be fetched from origin. Check the input base, or give actions/checkout fetch-depth: 0."
  command+=(--base "$commit")
fi

add_words args "$INPUT_ARGS"
command+=(--)
add_words paths "$INPUT_PATHS"

# Git Bash would rewrite each argument that looks like a POSIX path.
MSYS2_ARG_CONV_EXCL='*' exec "${command[@]}"
