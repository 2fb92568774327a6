name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
      - uses: Swatinem/rust-cache@v2
      # conda-forge does not have it, and .ci/run uses it wherever it is on PATH.
      - name: Install kubeconform
        working-directory: ${{ runner.temp }}
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release download v0.7.0 --repo yannh/kubeconform --pattern kubeconform-linux-amd64.tar.gz --pattern CHECKSUMS
          sha256sum --check --ignore-missing CHECKSUMS
          mkdir kubeconform
          tar -xzf kubeconform-linux-amd64.tar.gz -C kubeconform
          echo "$PWD/kubeconform" >>"$GITHUB_PATH"
      - run: bash .ci/run
      - run: bash .ci/slow

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: Swatinem/rust-cache@v2
      - run: cargo test
