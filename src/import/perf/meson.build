core_sources += files(
  'weft-hiperf-stacks.c',
  'weft-perf-convert.c',
  'weft-perf-events.c',
  'weft-perf-features.c',
  'weft-perf-file.c',
  'weft-perf-format.c',
  'weft-perf-merge.c',
  'weft-perf-metadata.c',
  'weft-perf-open.c',
  'weft-perf-record.c',
  'weft-perf-rereader.c',
  'weft-perf-scan.c',
  'weft-perf-stacks.c',
  'weft-perf-threads.c',
  'weft-perf-unpack.c',
  'weft-perf-window.c',
)
folder_tests += {'perf': files('test-perf.c', 'test-perf-writer.c')}
