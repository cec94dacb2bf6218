# The tools of CI. The linters are pinned because their verdicts change between releases.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - biome=2.3
  - ccache
  - clang-22  # for the built-in headers that clang-tidy reads
  - clang-format=22
  - clang-tools=22
  - mypy=2.3
  - ruff=0.16
  - shellcheck=0.11
