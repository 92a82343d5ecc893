record_sources += files(
  'weft-adb-target.c',
  'weft-categories.c',
  'weft-device-client.c',
  'weft-device-link.c',
  'weft-device-plan.c',
  'weft-hdc-target.c',
  'weft-macos-target.c',
  'weft-perfetto-config.c',
  'weft-spool.c',
)
