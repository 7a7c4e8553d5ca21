name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    # Debian is what scripts/packages names its packages for.
    container: debian:12
    timeout-minutes: 90
    steps:
      - name: Install git, for a real checkout
        run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Build
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          scripts/build -DCMDWAKE_WERROR=ON
      - name: Test
        run: scripts/test
      - name: Lint
        if: matrix.runner == 'ubuntu-24.04'
        run: |
          scripts/lint
          scripts/check-includes
      - name: Make the packages
        working-directory: build
        run: cpack
      - uses: actions/upload-artifact@v7
        with:
          name: packages-${{ matrix.runner }}
          path: |
            build/cmdwake-*.tar.gz
            build/cmdwake_*.deb
          if-no-files-found: error

  macos:
    runs-on: macos-15
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Build
        run: |
          scripts/packages test
          scripts/build -DCMDWAKE_TESTS=ON
          cmake --build build
      # Many of the tests that drive the binary need Linux: its namespaces, /proc, rsyslog or GNU tools.
      - name: Test
        run: |
          ctest --test-dir build --output-on-failure --no-tests=error --label-regex '^unit$'
          python3 -m venv "$RUNNER_TEMP/python"
          "$RUNNER_TEMP/python/bin/pip" install jsonschema pytest pytest-timeout
          "$RUNNER_TEMP/python/bin/pytest" tests/cli/test_samples.py tests/cli/test_setup.py tests/cli/test_review.py
      - name: Make the archive
        working-directory: build
        run: cpack -G TGZ
      - uses: actions/upload-artifact@v7
        with:
          name: packages-macos
          path: build/cmdwake-*.tar.gz
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [linux, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: packages-*
          merge-multiple: true
      - name: Attach the packages to the tag
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum cmdwake* > SHA256SUMS
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" --clobber cmdwake* SHA256SUMS
