name: benchmark

on: pull_request

permissions:
  contents: read

jobs:
  against-base:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - name: Compare times, and fail if a hot path allocates more
        shell: bash
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          echo '```' >>"$GITHUB_STEP_SUMMARY"
          make -s bench-short BASE="$BASE" | tee -a "$GITHUB_STEP_SUMMARY"
