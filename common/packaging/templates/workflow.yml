# Checks the answers in my-labs on every push. Anyone who can push can edit this, so it gives
# feedback and not marks.
name: cudalab

on: [push, workflow_dispatch]

permissions:
  contents: read

concurrency:
  group: cudalab-${{ github.ref }}
  cancel-in-progress: true

jobs:
  feedback:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: ~/.cache/cudalab
          key: cudalab-${{ hashFiles('.workbook/current') }}
      - name: Check my-labs
        run: bash cudalab autograde github my-labs --results "$GITHUB_STEP_SUMMARY"
        env:
          CUDALAB_DOWNLOAD_MICROMAMBA: "yes"
