name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, backend: vulkan, adapter: llvmpipe }
          - { os: windows-latest, backend: dx12, adapter: Microsoft Basic Render Driver }
          - { os: macos-latest, backend: metal, adapter: Apple }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      WGPU_BACKEND: ${{ matrix.backend }}
      RANKFOLD_TEST_ADAPTER: ${{ matrix.adapter }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup update --no-self-update stable
      - name: Test, installing lavapipe
        if: runner.os == 'Linux'
        run: scripts/test.sh
      - name: Test
        if: runner.os != 'Linux'
        run: cargo test --features cli
