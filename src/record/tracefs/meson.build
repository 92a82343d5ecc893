record_sources += files('weft-tracefs-target.c')
