domain_sources += files(
  'weft-gpu-domain.c',
)
