#!/usr/bin/env bash
# Prints the version of this checkout. It runs where there is no cargo.
set -euo pipefail
sed -n '/^version = /{s/^version = "\(.*\)".*/\1/p;q;}' "$(dirname "$0")/../Cargo.toml"
