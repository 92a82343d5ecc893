domain_sources += files(
  'weft-irq-domain.c',
  'weft-noise-decoder.c',
  'weft-storm-harms.c',
  'weft-storm-markers.c',
)
