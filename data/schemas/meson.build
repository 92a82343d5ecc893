schema = configure_file(
  input: 'weft.gschema.xml.in',
  output: app_id + '.gschema.xml',
  configuration: {'APP_ID': app_id, 'RESOURCE_PATH': resource_path},
  install_dir: get_option('datadir') / 'glib-2.0' / 'schemas',
)

# For running from the build folder. Being strict, it also validates the schema.
compiled_schemas = custom_target(
  input: schema,
  output: 'gschemas.compiled',
  command: [find_program('glib-compile-schemas'), '--strict', '@OUTDIR@'],
  build_by_default: true,
)
