name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  binaries:
    strategy:
      matrix:
        include:
          - {runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu}
          - {runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu}
          - {runner: macos-latest, target: aarch64-apple-darwin}
          - {runner: macos-latest, target: x86_64-apple-darwin}
          - {runner: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe}
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      BINARY: target/${{ matrix.target }}/release/kubeschema${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable && rustup target add "$TARGET"
      - run: cargo build --release --locked --package kubeschema --target "$TARGET"
      - name: Do the main job
        run: '"$BINARY" build -o "$RUNNER_TEMP/out"'
      - name: Pack
        run: |
          name="kubeschema-$GITHUB_REF_NAME-$TARGET"
          mkdir "$name"
          cp "$BINARY" LICENSE README.md "$name"
          if [ "$RUNNER_OS" = Windows ]; then 7z a "$name.zip" "$name"; else tar -czf "$name.tar.gz" "$name"; fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: |
            kubeschema-*.tar.gz
            kubeschema-*.zip

  release:
    needs: binaries
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum kubeschema-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes kubeschema-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
