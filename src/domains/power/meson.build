domain_sources += files(
  'weft-power-domain.c',
)
