domain_sources += files(
  'weft-logs-domain.c',
)
