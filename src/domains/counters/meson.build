domain_sources += files(
  'weft-counter-rows.c',
  'weft-counters-domain.c',
  'weft-device-counters.c',
  'weft-process-counters.c',
)
folder_tests += {'counters': files('test-counters.c')}
