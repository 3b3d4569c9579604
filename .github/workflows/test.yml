name: Test

on:
  push:
    branches: ["**"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare
      - name: Add the shells whose start-up files the tests try
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes zsh fish
      - run: deno task test

  install:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare
        with:
          sandbox: "true"
      - run: deno task check
      - run: deno task soak
      - run: deno task test:install
