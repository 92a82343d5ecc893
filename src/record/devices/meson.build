record_sources += files('weft-device-targets.c')
