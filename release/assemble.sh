#!/usr/bin/env bash
# Adds the installers and SHA256SUMS to a folder of archives and wheels. Usage: assemble.sh FOLDER RELEASES_URL
#
# The installers are our own because cargo-dist's go on without a checksum: its shell script where sha256sum is missing,
# and its PowerShell script always.
set -euo pipefail
folder=$1 releases=$2
here=$(dirname "$0")
version=$(bash "$here/version.sh")

if [[ ! $releases =~ ^https?://[A-Za-z0-9._:/-]+$ ]]; then
  echo "error: the URL of the releases becomes part of two scripts, so it may have only letters, digits and ._:/-" >&2
  exit 1
fi
for installer in install.sh install.ps1; do
  sed -e "s|default_version=''|default_version='$version'|" -e "s|default_releases=''|default_releases='$releases'|" \
    "$here/$installer" >"$folder/$installer"
done

cd "$folder"
sha256sum install.* kubeschema-* >SHA256SUMS
