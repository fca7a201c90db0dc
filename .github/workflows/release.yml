# Publishes a release for a tag such as v0.1.0, which must be the version in Cargo.toml.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  crates:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - name: The Action finds its release by this version
        run: grep --fixed-strings --line-regexp "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: make package

  command:
    strategy:
      matrix:
        include:
          - { target: x86_64-unknown-linux-musl, runner: ubuntu-24.04, native: true }
          - { target: aarch64-unknown-linux-musl, runner: ubuntu-24.04-arm, native: true }
          - { target: aarch64-apple-darwin, runner: macos-latest, native: true }
          - { target: x86_64-apple-darwin, runner: macos-latest, native: false }
          - { target: x86_64-pc-windows-msvc, runner: windows-latest, native: true, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      COMMAND: target/${{ matrix.target }}/release/healthpad${{ matrix.suffix }}
      # As with musl, the C runtime is linked in.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      # The command has text files compiled in, which must keep their line ends.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
      - run: rustup target add "$TARGET"
      - run: cargo build --release --locked --package healthpad --target "$TARGET"
      - if: matrix.native
        run: '"$COMMAND" test examples'
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: ${{ env.COMMAND }}
          if-no-files-found: error

  site:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: make dist HEALTHPAD_RELEASES=all
      - run: scripts/with-tools node scripts/print-notices.js >notices.txt
      - uses: actions/upload-artifact@v7
        with:
          name: site
          path: |
            healthpad-site.tar.gz
            notices.txt
          if-no-files-found: error

  publish:
    needs: [crates, command, site]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          path: built
      - run: mv built/site release && mv release/notices.txt . && scripts/pack-release built release notices.txt
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes release/*
        env:
          GH_TOKEN: ${{ github.token }}

  action:
    needs: publish
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.runner }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
      - uses: ./
        with:
          paths: examples/example.com
          suites: examples
          base: HEAD
