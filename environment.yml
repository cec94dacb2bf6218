# What the workbook is built with. ./cudalab installs these in a private folder when the machine
# lacks any of them, and adds a CUDA Toolkit if there is no nvcc.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx=13
  - cmake>=3.25
  - ninja
  - catch2>=3.5,<4
  - cli11>=2.3,<3
  - cpptrace>=1.0,<2
  - fmt>=10
  - nlohmann_json>=3.11,<4
  - reproc-cpp>=14.2,<15
  - tomlplusplus>=3.3,<4
  - libzip>=1.10,<2
  - libarchive 3.8.* lgpl*
  - libutf8proc>=2.8,<3
  - re2
  - libseccomp>=2.5,<3
  - libedit
  - openssl>=3,<4
  - bubblewrap
