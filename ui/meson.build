resources = gnome.compile_resources(
  'weft-resources',
  configure_file(
    input: 'weft.gresource.xml.in',
    output: 'weft.gresource.xml',
    configuration: {'APP_ID': app_id, 'RESOURCE_PATH': resource_path},
  ),
  source_dir: [meson.current_source_dir(), data_dir],
  c_name: 'weft',
)
