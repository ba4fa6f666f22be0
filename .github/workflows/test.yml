name: Test

on:
  pull_request:
  workflow_call:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - name: Install Rust and actionlint
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile default --no-self-update
          go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.7
          echo "$(go env GOPATH)/bin" >> "$GITHUB_PATH"
      - name: Install what the editor needs to draw
        run: |
          sudo apt-get update
          sudo apt-get install -y libgl1 libgl1-mesa-dri libxcursor1 libxi6 libxinerama1 libxrandr2
      - run: bash .ci/run
