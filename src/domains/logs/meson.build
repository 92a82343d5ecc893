domain_sources += files(
  'weft-logs-domain.c',
)
folder_tests += {'logs': files('test-logs.c')}
