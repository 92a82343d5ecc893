domain_sources += files(
  'weft-latency-domain.c',
)
