# The library is released with the workbook, and shares its version.
set(CUDALAB_VERSION 0.2.0)
