record_sources = files(
  'weft-host.c',
  'weft-presets.c',
  'weft-record-error.c',
  'weft-record-job.c',
  'weft-record-options.c',
  'weft-recorder.c',
)

subdir('devices')
subdir('tracefs')

helper_program_sources = files(
  'helper/main.c',
  'helper/weft-instance.c',
  'helper/weft-replies.c',
  'helper/weft-sampler.c',
  'helper/weft-tracer.c',
)
