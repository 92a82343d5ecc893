domain_sources += files(
  'weft-memory-domain.c',
)
