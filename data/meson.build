data_dir = meson.current_source_dir()
share_dir = get_option('datadir')
po_dir = meson.project_source_root() / 'po'

# Weft offers to open the types that it defines, and no others.
mime_types = []
foreach line : import('fs').read('weft.mime.xml.in').split('\n')
  if line.contains('<mime-type ')
    mime_types += line.split('"')[1]
  endif
endforeach

# In full, because a desktop ignores an entry whose program is not in its PATH.
program = get_option('prefix') / get_option('bindir') / 'weft'

template_values = {
  'APP_ID': app_id,
  'MEDIA_TYPES': '<mediatype>' + '</mediatype><mediatype>'.join(mime_types) + '</mediatype>',
  'MIME_TYPES': ';'.join(mime_types),
  'PROGRAM': program.contains(' ') ? '"' + program + '"' : program,
  'VERSION': meson.project_version(),
}

desktop_file = i18n.merge_file(
  input: configure_file(input: 'weft.desktop.in.in', output: '@BASENAME@', configuration: template_values),
  output: app_id + '.desktop',
  type: 'desktop',
  po_dir: po_dir,
  install: true,
  install_dir: share_dir / 'applications',
)

metainfo_file = i18n.merge_file(
  input: configure_file(input: 'weft.metainfo.xml.in.in', output: '@BASENAME@', configuration: template_values),
  output: app_id + '.metainfo.xml',
  po_dir: po_dir,
  install: true,
  install_dir: share_dir / 'metainfo',
)

mime_file = i18n.merge_file(
  input: 'weft.mime.xml.in',
  output: app_id + '.xml',
  po_dir: po_dir,
  install: true,
  install_dir: share_dir / 'mime/packages',
)

install_data(
  'icons/weft.svg',
  'icons/weft-symbolic.svg',
  rename: ['scalable/apps' / app_id + '.svg', 'symbolic/apps' / app_id + '-symbolic.svg'],
  install_dir: share_dir / 'icons/hicolor',
)

man_pages = []
foreach page : ['man/weft.1.in', 'man/weft-cli.1.in']
  man_pages += configure_file(input: page, output: '@BASENAME@', configuration: template_values)
endforeach
install_man(man_pages)

# bash-completion looks for a file with the command's name.
completion_file = files('completion/weft.bash')
foreach command : ['weft', 'weft-cli']
  install_data(completion_file, rename: command, install_dir: share_dir / 'bash-completion/completions')
endforeach

# polkit reads an action's translations from the file itself, and its id must be in lower case.
configure_file(
  input: 'weft.policy.in',
  output: app_id + '.policy',
  configuration: {
    'ACTION_ID': app_id.to_lower() + '.record',
    'APP_ID': app_id,
    'HELPER': get_option('prefix') / get_option('libexecdir') / 'weft-record-helper',
  },
  install_dir: share_dir / 'polkit-1/actions',
)
