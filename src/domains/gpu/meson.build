domain_sources += files(
  'weft-gpu-domain.c',
)
folder_tests += {'gpu': files('test-gpu.c')}
