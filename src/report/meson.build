report_sources = files(
  'weft-aliases.c',
  'weft-caption.c',
  'weft-disclosure.c',
  'weft-excerpt-notes.c',
  'weft-excerpt.c',
  'weft-html.c',
  'weft-markdown.c',
  'weft-passages.c',
  'weft-renamed-incident.c',
  'weft-renamed-trace.c',
  'weft-report.c',
  'weft-scene-picture.c',
  'weft-scene.c',
  'weft-shared-file.c',
  'weft-shared-image.c',
  'weft-sharing.c',
  'weft-story.c',
)

# Only the source: a generated header would make all of the core wait for it.
report_sources += gnome.compile_resources('weft-report-style', 'report.gresource.xml', c_name: 'weft_report')[0]
