domain_sources += files(
  'weft-off-cpu-decoder.c',
  'weft-sample-decoder.c',
  'weft-samples-domain.c',
  'weft-samples-table.c',
  'weft-thread-index.c',
)
