domain_sources += files(
  'weft-clusters.c',
  'weft-cpus-table.c',
  'weft-power-domain.c',
  'weft-slow-core-harms.c',
)
folder_tests += {'power': files('test-power.c')}
