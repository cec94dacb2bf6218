# What builds the book, pinned because their Markdown and their pages change between releases.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - doxygen=1.13.2
  - mdbook=0.5.2
  - nodejs=24
