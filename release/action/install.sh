#!/usr/bin/env bash
# The first step of action.yml: installs a release's binary for the rest of the job, and names the cache.
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=release/action/fail.sh
source "$here/fail.sh"

case $INPUT_INSTALL_ONLY in true | false) ;; *) fail "The input install-only must be true or false." ;; esac
case $INPUT_CACHE in true | false) ;; *) fail "The input cache must be true or false." ;; esac

folder=$RUNNER_TEMP/kubeschema/bin
version=${INPUT_VERSION:-$(bash "$here/../version.sh")}
KUBESCHEMA_VERSION=$version KUBESCHEMA_RELEASES=$INPUT_RELEASES KUBESCHEMA_INSTALL_DIR=$folder \
  sh "$here/../install.sh" || fail "The binary was not installed. The log says why."
echo "$folder" >>"$GITHUB_PATH"

if [ "$INPUT_CACHE" = true ]; then
  cache=${KUBESCHEMA_CACHE:-$RUNNER_TEMP/kubeschema/cache}
  mkdir -p "$cache"
  echo "KUBESCHEMA_CACHE=$cache" >>"$GITHUB_ENV"
  # A saved cache cannot be changed, so each day gets a new one, which starts from the last. Each month starts empty,
  # which drops the downloads that are no longer used.
  month=kubeschema-$RUNNER_OS-$GITHUB_JOB-$(date -u +%Y-%m)
  echo "cache-of-month=$month" >>"$GITHUB_OUTPUT"
  echo "cache-of-day=$month-$(date -u +%d)" >>"$GITHUB_OUTPUT"
fi
