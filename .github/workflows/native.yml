name: native

on: [push, pull_request]

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: cargo xtask lint
      - run: cargo xtask demo
      - run: cargo xtask test

  others:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, toolchain: stable-x86_64-pc-windows-msvc }
          - { os: windows-latest, toolchain: stable-x86_64-pc-windows-gnu }
          - { os: macos-latest, toolchain: stable }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup default ${{ matrix.toolchain }}
      - run: cargo test --all-features
      - run: cargo run --features cli -- probe
      # These machines may have no driver: the consumer must link and start, and exits with 3 without one.
      - name: Link and start a consumer in both modes
        run: |
          for mode in auto runtime; do
            OPENCL_LINK_MODE=$mode cargo run --manifest-path build-fixtures/Cargo.toml -p on-cl-sys || [ $? = 3 ]
          done
