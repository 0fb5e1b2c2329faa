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

  wheels:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --manifest-path python/Cargo.toml --out wheels
          manylinux: auto
          rust-toolchain: stable
      - name: Install lavapipe
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes mesa-vulkan-drivers
      - name: Test the wheel
        shell: bash
        run: pip install pytest wheels/*.whl && pytest python/tests/quick
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: wheels
