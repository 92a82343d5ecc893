domain_sources += files(
  'weft-counter-rows.c',
  'weft-counters-domain.c',
  'weft-device-counters.c',
  'weft-process-counters.c',
)
domain_tests += {'counters': files('test-counters.c')}
