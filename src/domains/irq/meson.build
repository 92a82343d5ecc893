domain_sources += files(
  'weft-irq-domain.c',
  'weft-noise-decoder.c',
  'weft-storm-markers.c',
)
