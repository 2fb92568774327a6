# shellcheck shell=bash
# A message never quotes an input, which could hold a command to the runner.
fail() {
  echo "::error title=kubeschema::$1"
  exit 1
}
