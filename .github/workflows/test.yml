name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 75
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the API is compared with the released commit's
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: | # the last is the default
            25
            21
            17
      - run: .ci/run
        env:
          GOJVM_TEST_JDKS: ${{ env.JAVA_HOME_21_X64 }}:${{ env.JAVA_HOME_25_X64 }}
