name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  AHT_RELEASE_URL: ${{ github.server_url }}/${{ github.repository }}/releases/latest/download

jobs:
  build:
    strategy:
      matrix:
        include:
          - { target: linux-x64, runner: ubuntu-24.04 }
          - { target: linux-arm64, runner: ubuntu-24.04-arm }
          - { target: macos-x64, runner: macos-15-intel }
          - { target: macos-arm64, runner: macos-15 }
          - { target: windows-x64, runner: windows-2025, ending: .exe }
          - { target: windows-arm64, runner: windows-11-arm, ending: .exe }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/prepare
        with:
          sandbox: ${{ matrix.target == 'linux-x64' }}
      - name: Check that the tag is the version
        run: test "$GITHUB_REF_NAME" = "v$(jq -j .version deno.json)"
      - run: deno task build --target ${{ matrix.target }}
      # Before the tests, so that nothing which they install can touch what is published.
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist/release/aht-*-${{ matrix.target }}*
          if-no-files-found: error
      - name: Name the program under test
        run: echo "AHT=dist/release/aht-${GITHUB_REF_NAME#v}-${{ matrix.target }}${{ matrix.ending }}" >>"$GITHUB_ENV"
      - run: '"$AHT" doctor --self-test'
      - run: deno task test
      - run: deno task bench everyday
      - if: matrix.target == 'linux-x64'
        run: deno task test:agents

  publish:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: write
      id-token: write
      attestations: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/prepare
      - uses: actions/download-artifact@v5
        with:
          path: dist/release
          merge-multiple: true
      - run: deno task package
      - name: Write the install script, the manifests and the checksums
        run: |
          homepage="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
          deno task release --homepage "$homepage" --files "$homepage/releases/download/$GITHUB_REF_NAME"
      - uses: actions/attest-build-provenance@v3
        with:
          subject-checksums: dist/release/SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" dist/release/* --verify-tag --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
