domain_sources += files(
  'weft-lock-decoder.c',
  'weft-locks-domain.c',
  'weft-runtime-locks.c',
)
folder_tests += {'locks': files('test-locks.c')}
