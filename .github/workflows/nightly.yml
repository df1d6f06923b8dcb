name: nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read
  actions: read # to fetch the earlier nights

jobs:
  test-emulator:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - run: make test-emulator

  crosscheck:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      # Each night draws scenarios that no earlier one has.
      - run: make crosscheck FLAGS="-first=$((1000 * GITHUB_RUN_NUMBER))"

  list:
    runs-on: ubuntu-latest
    outputs:
      scenarios: ${{ steps.list.outputs.scenarios }}
    steps:
      - uses: actions/checkout@v7
      - id: list
        run: |
          names=$(basename --suffix=.yaml scenarios/*.yaml | jq --raw-input . | jq --slurp --compact-output .)
          echo "scenarios=$names" >> "$GITHUB_OUTPUT"

  bench:
    needs: list
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        scenario: ${{ fromJSON(needs.list.outputs.scenarios) }}
    steps:
      - uses: actions/checkout@v7
      - uses: ./
        with:
          scenarios: scenarios/${{ matrix.scenario }}.yaml
          target: emulator
          baseline: last-night
          artifact: nights-${{ matrix.scenario }}
