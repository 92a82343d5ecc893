domain_sources += files(
  'weft-android-frames.c',
  'weft-frame-decoder.c',
  'weft-frame-harms.c',
  'weft-frame-markers.c',
  'weft-frame.c',
  'weft-frames-domain.c',
  'weft-frames-table.c',
  'weft-harmony-frames.c',
)
folder_tests += {'frames': files('test-frames.c')}
