#!/usr/bin/env bash
# Packs a binary that runs on this machine, with its completions, into a release's archive. Usage: archive.sh BINARY TARGET FOLDER
set -euo pipefail
binary=$1 target=$2
mkdir -p "$3"
folder=$(cd "$3" && pwd)
root=$(dirname "$0")/..
name=kubeschema-v$(bash "$root/release/version.sh")-$target

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
completions=$scratch/$name/completions
mkdir -p "$completions"
cp "$binary" "$root/LICENSE" "$root/README.md" "$scratch/$name"

# Each file has the name under which its shell looks for it.
"$binary" completions bash >"$completions/kubeschema.bash"
"$binary" completions elvish >"$completions/kubeschema.elv"
"$binary" completions fish >"$completions/kubeschema.fish"
"$binary" completions powershell >"$completions/_kubeschema.ps1"
"$binary" completions zsh >"$completions/_kubeschema"

cd "$scratch"
case $target in
  # Python is the one way to write a zip file that every runner has.
  *-windows-*) python -m zipfile --create "$folder/$name.zip" "$name" ;;
  *) tar -czf "$folder/$name.tar.gz" "$name" ;;
esac
