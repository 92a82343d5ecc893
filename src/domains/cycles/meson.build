domain_sources += files(
  'weft-cycle-finder.c',
  'weft-cycle-harms.c',
  'weft-cycle-sleeps.c',
  'weft-cycle-yields.c',
  'weft-cycles-domain.c',
  'weft-cycles-table.c',
)
folder_tests += {'cycles': files('test-cycles.c'), 'loops': files('test-loops.c')}
