project(
  'weft',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=release'],
)

# The manifest cannot take the id from anywhere else, so everything else takes it from there.
app_id = import('fs').read('flatpak/weft.json').split('"id": "')[1].split('"')[0]
resource_path = '/' + app_id.replace('.', '/')

gnome = import('gnome')
i18n = import('i18n')
cc = meson.get_compiler('c')

config = configuration_data()
config.set_quoted('WEFT_APP_ID', app_id)
config.set_quoted('WEFT_RESOURCE_PATH', resource_path)
config.set_quoted('WEFT_VERSION', meson.project_version())
config.set_quoted('WEFT_LOCALEDIR', get_option('prefix') / get_option('localedir'))
config.set_quoted('WEFT_SCHEMADIR', get_option('prefix') / get_option('datadir') / 'glib-2.0' / 'schemas')
config.set_quoted('WEFT_LIBEXECDIR', get_option('prefix') / get_option('libexecdir'))
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())
configure_file(output: 'config.h', configuration: config)

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DG_LOG_DOMAIN="weft"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  cc.get_supported_arguments(
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
    # Callbacks have fixed signatures, initialisers leave the rest zero, and formats are translated.
    '-Wno-unused-parameter',
    '-Wno-missing-field-initializers',
    '-Wno-format-nonliteral',
  ),
  language: 'c',
)

includes = include_directories('.', 'src')

subdir('data')
subdir('data/schemas')
subdir('ui')
subdir('src')
subdir('po')
if get_option('tests')
  subdir('tests')
endif

gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: true,
  update_desktop_database: true,
  update_mime_database: true,
)
