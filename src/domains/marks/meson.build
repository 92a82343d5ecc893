domain_sources += files(
  'weft-mark-decoder.c',
  'weft-marks-domain.c',
  'weft-program-decoder.c',
  'weft-outlier-harms.c',
  'weft-slice-deadlines.c',
  'weft-slice-harms.c',
  'weft-vsync-markers.c',
)
