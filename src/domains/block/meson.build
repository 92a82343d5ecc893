domain_sources += files(
  'weft-block-decoder.c',
  'weft-block-domain.c',
  'weft-block-request.c',
  'weft-block-table.c',
  'weft-block-why.c',
)
folder_tests += {'block': files('test-block.c')}
