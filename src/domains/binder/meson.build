domain_sources += files(
  'weft-binder-decoder.c',
  'weft-binder-domain.c',
  'weft-binder-table.c',
)
folder_tests += {'binder': files('test-binder.c')}
