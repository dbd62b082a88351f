# Copy to .github/workflows/brain-check.yml. It marks the lines of a pull request that undo a decision or break a rule.
name: Decisions

on: pull_request

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    env:
      BASE: origin/${{ github.base_ref }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm install --global project-brain
      - run: brain build --ref "$BASE"
      - run: brain check --base "$BASE" --format github
