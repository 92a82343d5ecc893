domain_sources += files(
  'weft-churn-markers.c',
  'weft-idle-markers.c',
  'weft-inversion-markers.c',
  'weft-io-markers.c',
  'weft-lifetime-decoder.c',
  'weft-loss-markers.c',
  'weft-sched-domain.c',
  'weft-state-decoder.c',
  'weft-switch-decoder.c',
  'weft-wait-markers.c',
  'weft-wakeup-decoder.c',
)
