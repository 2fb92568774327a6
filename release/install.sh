#!/bin/sh
# Installs the binary of a kubeschema release, once its checksum matches. It changes no file but that binary.
#
#   KUBESCHEMA_INSTALL_DIR   the folder to put it in, by default ~/.local/bin
#   KUBESCHEMA_VERSION       the version, by default that of the release that this script came with
#   KUBESCHEMA_RELEASES      the URL under which each release has its folder, such as v0.2.0/
set -eu

# release/assemble.sh fills these in.
default_version=''
default_releases=''

# A message may quote a setting, which must not start a line or give a command to a CI runner.
fail() {
  printf 'error: %s\n' "$(printf '%s' "$1" | tr '[:cntrl:]' ' ' | sed 's/##\[/## [/g')" >&2
  exit 1
}

has() { command -v "$1" >/dev/null 2>&1; }

read_settings() {
  version=${KUBESCHEMA_VERSION:-$default_version}
  version=${version#v}
  case $version in
    '' | [!0-9]* | *[!0-9A-Za-z.+-]*) fail "KUBESCHEMA_VERSION must be a version such as 0.2.0, not '$version'" ;;
  esac
  releases=${KUBESCHEMA_RELEASES:-$default_releases}
  case $releases in
    https://* | http://* | file://*) release=${releases%/}/v$version ;;
    *) fail "KUBESCHEMA_RELEASES must be a URL that starts with https://, http:// or file://" ;;
  esac
  release_without_password=$(printf '%s' "$release" | sed 's|://.*@|://|')
  folder=${KUBESCHEMA_INSTALL_DIR:-$HOME/.local/bin}
}

choose_archive() {
  system=$(uname -s)
  machine=$(uname -m)
  binary=kubeschema extension=tar.gz
  case $system/$machine in
    Linux/x86_64) target=x86_64-unknown-linux-musl ;;
    Linux/aarch64 | Linux/arm64) target=aarch64-unknown-linux-musl ;;
    Darwin/x86_64) target=x86_64-apple-darwin ;;
    Darwin/arm64) target=aarch64-apple-darwin ;;
    # Git Bash and MSYS2. Windows on Arm emulates x86-64.
    MINGW*/x86_64 | MINGW*/aarch64 | MSYS*/x86_64) target=x86_64-pc-windows-msvc binary=kubeschema.exe extension=zip ;;
    *) fail "there is no binary for $system on $machine; build one from a checkout with: cargo install --locked --path ." ;;
  esac
  name=kubeschema-v$version-$target
  archive=$name.$extension
}

download() {
  if has curl; then
    curl --fail --silent --show-error --location --proto-redir =https --globoff --retry 3 \
      --connect-timeout 30 --speed-limit 1 --speed-time 60 "$release/$1"
  elif has wget; then
    wget -q -O - "$release/$1"
  else
    fail "the download needs curl or wget"
  fi >"$scratch/$1" || fail "cannot download $release_without_password/$1"
}

sha256_of_input() {
  if has sha256sum; then
    sha256sum
  elif has shasum; then
    shasum -a 256
  else
    fail "checking the download needs sha256sum or shasum; nothing was installed"
  fi
}

download_and_verify() {
  download SHA256SUMS
  expected=$(tr -d '\r*' <"$scratch/SHA256SUMS" | awk -v file="$archive" '$2 == file { print tolower($1) }')
  [ -n "$expected" ] || fail "$release_without_password/SHA256SUMS has no checksum for $archive; nothing was installed"
  download "$archive"
  actual=$(sha256_of_input <"$scratch/$archive")
  actual=${actual%% *}
  [ "$actual" = "$expected" ] ||
    fail "the checksum of $archive is $actual, but SHA256SUMS says $expected; nothing was installed"
}

unpack() (
  cd "$scratch" || exit
  if [ "$extension" = zip ]; then unzip -q "$archive" "$name/$binary"; else tar -xzf "$archive" "$name/$binary"; fi
)

# The binary is tried beside its final place and then renamed, so an earlier one stays until the new one is known to run.
put_in_place() {
  [ ! -d "$folder/$binary" ] || fail "$folder/$binary is a folder; nothing was installed"
  { mkdir -p -- "$folder" && staging=$(mktemp -d -- "$folder/.kubeschema-XXXXXX") &&
    cp -- "$scratch/$name/$binary" "$staging/" && chmod -- 755 "$staging/$binary"; } ||
    fail "cannot write to $folder; name another folder in KUBESCHEMA_INSTALL_DIR"
  installed=$("$staging/$binary" --version) || fail "the binary in $archive does not run here; nothing was installed"
  mv -f -- "$staging/$binary" "$folder/$binary" || fail "cannot replace $folder/$binary"
}

main() {
  [ $# = 0 ] || fail "this script takes no arguments; set KUBESCHEMA_INSTALL_DIR, KUBESCHEMA_VERSION or KUBESCHEMA_RELEASES"
  read_settings
  choose_archive

  scratch=$(mktemp -d) staging=
  trap 'rm -rf -- "$scratch" ${staging:+"$staging"}' EXIT
  trap 'exit 1' HUP INT TERM
  download_and_verify
  unpack || fail "cannot unpack $binary from $archive; nothing was installed"
  put_in_place

  echo "Installed $installed in $folder"
  case :$PATH: in
    *:"$folder":*) ;;
    *) [ -n "${KUBESCHEMA_INSTALL_DIR:-}" ] || echo "That folder is not on PATH yet." ;;
  esac
}

# Nothing runs before this line, so a script that was cut short in a pipe does nothing.
main "$@"
