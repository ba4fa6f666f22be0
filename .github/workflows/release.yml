name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  # As in test.yml.
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    needs: test
    strategy:
      fail-fast: false
      matrix:
        include:
          - platform: linux
            os: ubuntu-24.04
          # This image has an NDK, and ANDROID_NDK_HOME set.
          - platform: android
            os: ubuntu-24.04
          - platform: windows
            os: windows-2025
          - platform: macos
            os: macos-15
          - platform: ios
            os: macos-15
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
        shell: bash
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
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
        shell: bash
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
