name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95.0"

jobs:
  package:
    strategy:
      matrix:
        include:
          # An older Linux, because programs need the C library they were built with, or a newer one.
          - { os: ubuntu-22.04, bundle: appimage }
          - { os: macos-latest, bundle: dmg }
          - { os: windows-latest, bundle: nsis }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install 1.95.0 --profile minimal --no-self-update
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes librsvg2-dev patchelf xdg-utils
      - run: cargo xtask package
      - run: cargo xtask package --bundle ${{ matrix.bundle }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.bundle }}
          path: target/packages/
          if-no-files-found: error

  draft:
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: sha256sum -- * > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
