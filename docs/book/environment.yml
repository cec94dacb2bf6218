# What builds the book, pinned because its Markdown and its pages change between releases.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - doxygen=1.13.2
