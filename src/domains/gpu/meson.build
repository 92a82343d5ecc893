domain_sources += files(
  'weft-gpu-domain.c',
)
domain_tests += {'gpu': files('test-gpu.c')}
