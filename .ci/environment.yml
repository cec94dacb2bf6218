# The linters, pinned because their verdicts change between releases.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-format=22
  - clang-tools=22
  - shellcheck=0.11
