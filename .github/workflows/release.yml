name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An old Ubuntu, because players need a glibc at least as new as the builder's.
          - platform: linux
            os: ubuntu-22.04
            targets: x86_64-unknown-linux-gnu aarch64-unknown-linux-gnu
          # This image has an NDK, and ANDROID_NDK_HOME set.
          - platform: android
            os: ubuntu-24.04
            targets: aarch64-linux-android armv7-linux-androideabi x86_64-linux-android
          - platform: windows
            os: windows-2022
            targets: x86_64-pc-windows-msvc
          - platform: macos
            os: macos-15
            targets: aarch64-apple-darwin x86_64-apple-darwin
          - platform: ios
            os: macos-15
            targets: aarch64-apple-ios
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - name: Install Rust
        run: |
          rustup update stable --no-self-update
          rustup target add ${{ matrix.targets }}
      - name: Install the ARM64 linker
        if: matrix.platform == 'linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y gcc-aarch64-linux-gnu libc6-dev-arm64-cross
      - run: cargo xtask package --platform ${{ matrix.platform }}
      - uses: actions/upload-artifact@v4
        with:
          name: part-${{ matrix.platform }}
          path: dist/*.zip
          if-no-files-found: error

  package:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - uses: actions/download-artifact@v4
        with:
          pattern: part-*
          path: parts
      - name: Merge the platforms
        run: |
          merge=()
          for zip in parts/*/*.zip; do merge+=(--merge "$zip"); done
          cargo xtask package --no-build --complete "${merge[@]}"
      - uses: actions/upload-artifact@v4
        with:
          name: gridwalk
          path: dist/*.zip
      - name: Draft the release
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        # The file name makes a tag that differs from the crate's version fail.
        run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes "dist/gridwalk-${GITHUB_REF_NAME#v}.zip"
