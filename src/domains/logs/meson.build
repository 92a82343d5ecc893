domain_sources += files(
  'weft-logs-domain.c',
)
domain_tests += {'logs': files('test-logs.c')}
