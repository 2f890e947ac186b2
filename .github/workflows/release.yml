name: Release

on:
  push:
    tags: ["v*"]
  # A rehearsal: it builds and tests every platform, and publishes nothing.
  workflow_dispatch:

permissions:
  contents: read

concurrency: release

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-24.04-arm }
          - { target: x86_64-unknown-linux-musl, runner: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-musl, runner: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025 }
          - { target: aarch64-pc-windows-msvc, runner: windows-11-arm }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - run: rustup target add ${{ matrix.target }}
      - run: npm ci --ignore-scripts
      - run: npm run dist -- --target ${{ matrix.target }}

      - name: Unpack the binary, so that the tests run what is published
        run: |
          tar -xzf dist/the-rfp-hub-mcp-[dlw]*.tgz -C dist
          mv dist/package/*.node rfphub-mcp.node
      - name: Test
        if: ${{ !endsWith(matrix.target, 'musl') }}
        run: node scripts/test.mjs __test__
      - name: Test on Alpine, without the tests whose pseudo-terminal needs glibc
        if: endsWith(matrix.target, 'musl')
        run: >
          docker run --rm --volume "$PWD:/clone" --workdir /clone node:24-alpine node --test
          __test__/{loader,protocol,search,fetch,network,state-files,commit-race}.test.mjs

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist/the-rfp-hub-mcp-[dlw]*.tgz
          if-no-files-found: error
          overwrite: true
      - uses: actions/upload-artifact@v4
        if: matrix.target == 'x86_64-unknown-linux-gnu'
        with:
          name: root
          path: dist/the-rfp-hub-mcp-[0-9]*.tgz
          if-no-files-found: error
          overwrite: true

  publish:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    environment: npm
    permissions:
      contents: read
      id-token: write # for provenance
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - name: Let npm read its token from the environment
        run: |
          registry=$(npm config get registry)
          echo "${registry#https:}:_authToken=\${NODE_AUTH_TOKEN}" >> ~/.npmrc
      - name: Check that the tag is the version
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version package.json)"
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: node scripts/publish.mjs dist --provenance
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
