record_sources += files(
  'weft-binary-table.c',
  'weft-capture.c',
  'weft-chain-pages.c',
  'weft-connection.c',
  'weft-dat-output.c',
  'weft-late-watch.c',
  'weft-link.c',
  'weft-page-store.c',
  'weft-perf-stream.c',
  'weft-sampling.c',
  'weft-tracefs-target.c',
  'weft-used-symbols.c',
)

# Only the source: a generated header would make all of the core wait for it.
record_sources += gnome.compile_resources(
  'weft-scripts',
  'scripts.gresource.xml',
  c_name: 'weft_scripts',
)[0]
