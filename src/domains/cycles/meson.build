domain_sources += files(
  'weft-cycle-finder.c',
  'weft-cycle-harms.c',
  'weft-cycles-domain.c',
  'weft-cycles-table.c',
)
domain_tests += {'cycles': files('test-cycles.c')}
