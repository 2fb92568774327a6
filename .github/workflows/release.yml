# A tag makes a release. A run by hand only builds, to try a change. docs/install.md has the steps.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # One compile gives both the wheel and the archive.
  binaries:
    strategy:
      matrix:
        include:
          - {runner: ubuntu-24.04, target: x86_64-unknown-linux-musl}
          - {runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl}
          - {runner: macos-latest, target: aarch64-apple-darwin}
          - {runner: macos-15-intel, target: x86_64-apple-darwin}
          - {runner: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe}
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      BINARY: target/${{ matrix.target }}/release/kubeschema${{ matrix.suffix }}
      # Without this, the binary would need Visual C++'s runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      MATURIN_NO_MISSING_BUILD_BACKEND_WARNING: 1
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - name: Compare the tag with the version
        if: github.event_name == 'push'
        run: |
          version=$(bash release/version.sh)
          if [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but Cargo.toml has the version $version."
            exit 1
          fi

      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          rust-toolchain: stable
          # A static binary runs with glibc too, so on Linux one wheel has both tags.
          manylinux: musllinux_1_2
          args: --release --out dist ${{ runner.os == 'Linux' && '--compatibility manylinux_2_17' || '' }}
          # The container's user does not own the checkout, and git must tell it the commit.
          before-script-linux: git config --global --add safe.directory "$GITHUB_WORKSPACE"

      - name: Try the binary and the wheel
        run: |
          "$BINARY" --version | grep -F "(${GITHUB_SHA:0:12})"
          if [ "$RUNNER_OS" = Linux ]; then file "$BINARY" | grep -E 'static(ally|-pie) linked'; fi
          pipx run --spec dist/*.whl kubeschema build -o "$RUNNER_TEMP/out"
          "$BINARY" verify "$RUNNER_TEMP/out"

      - run: bash release/archive.sh "$BINARY" "$TARGET" dist

      - uses: actions/upload-artifact@v7
        with:
          name: dist-${{ matrix.target }}
          path: dist
          if-no-files-found: error

  release:
    needs: binaries
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    permissions:
      contents: write
      id-token: write
      attestations: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          pattern: dist-*
          merge-multiple: true
          path: dist
      - run: bash release/assemble.sh dist "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download"
      - uses: actions/attest@v4
        with:
          subject-path: dist/*
      - name: Create the release
        env:
          GH_TOKEN: ${{ github.token }}
          IS_PRERELEASE: ${{ contains(github.ref_name, '-') }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes --prerelease="$IS_PRERELEASE" dist/*

  # The Action and the installers, as users get them.
  install:
    needs: release
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./
        with:
          paths: release/tests/service.yaml
      - name: Run install.ps1
        if: runner.os == 'Windows'
        shell: powershell
        run: |
          $release = "$env:GITHUB_SERVER_URL/$env:GITHUB_REPOSITORY/releases/download/$env:GITHUB_REF_NAME"
          Invoke-RestMethod "$release/install.ps1" | Invoke-Expression
          & "$HOME\.local\bin\kubeschema.exe" check release/tests/service.yaml

  image:
    needs: [binaries, release]
    # A run by hand skips `release`, and builds the image without pushing it.
    if: ${{ !cancelled() && needs.binaries.result == 'success' && needs.release.result != 'failure' }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
      packages: write
      id-token: write
      attestations: write
    env:
      REGISTRY: ghcr.io
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          pattern: dist-*-linux-musl
          merge-multiple: true
          path: dist
      - name: Unpack the binaries, and name the image
        run: |
          mkdir -p dist/amd64 dist/arm64
          tar -xzf dist/*-x86_64-*.tar.gz --strip-components 1 -C dist/amd64
          tar -xzf dist/*-aarch64-*.tar.gz --strip-components 1 -C dist/arm64
          echo "IMAGE=$REGISTRY/${GITHUB_REPOSITORY,,}" >>"$GITHUB_ENV"
      - uses: docker/setup-qemu-action@v4
      - uses: docker/setup-buildx-action@v4

      - name: Try the image
        run: |
          docker buildx build --build-context binaries=dist --load --tag trial .
          docker run --rm --volume "$PWD:/repo:ro" --entrypoint sh trial -exc '
            [ "$(id -u)" != 0 ]
            git status --short
            kustomize version
            helm version
            kubeschema check release/tests/service.yaml
            mkdir "$HOME/.cache/kubeschema"'

      - uses: docker/login-action@v4
        with:
          registry: ${{ env.REGISTRY }}
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - uses: docker/metadata-action@v6
        id: metadata
        with:
          images: ${{ env.IMAGE }}
          tags: |
            type=semver,pattern={{version}}
            type=semver,pattern={{major}}.{{minor}}
      - uses: docker/build-push-action@v7
        id: image
        with:
          context: .
          build-contexts: binaries=dist
          platforms: linux/amd64,linux/arm64
          push: ${{ github.event_name == 'push' }}
          tags: ${{ steps.metadata.outputs.tags }}
          labels: ${{ steps.metadata.outputs.labels }}
      - uses: actions/attest@v4
        if: github.event_name == 'push'
        with:
          subject-name: ${{ env.IMAGE }}
          subject-digest: ${{ steps.image.outputs.digest }}
          push-to-registry: true
          create-storage-record: false

  pypi:
    needs: install
    if: vars.PUBLISH_TO_PYPI == 'true'
    runs-on: ubuntu-latest
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: dist-*
          merge-multiple: true
          path: dist
      - run: mkdir wheels && mv dist/*.whl wheels
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: wheels
