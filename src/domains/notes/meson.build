domain_sources += files(
  'weft-bookmark-markers.c',
  'weft-notes-domain.c',
  'weft-period-markers.c',
  'weft-rule-markers.c',
)
