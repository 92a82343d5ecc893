domain_sources += files(
  'weft-ffrt-decoder.c',
  'weft-ffrt-domain.c',
  'weft-recovered-writer.c',
  'weft-task-counters.c',
  'weft-task-counts-table.c',
  'weft-task-facts.c',
  'weft-task-labels-table.c',
  'weft-task-life.c',
  'weft-task-mark.c',
  'weft-task-markers.c',
  'weft-task-states-table.c',
  'weft-task-statistics.c',
  'weft-task-workers-table.c',
  'weft-tasks-table.c',
)
folder_tests += {'tasks': files('test-tasks.c')}
