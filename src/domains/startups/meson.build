domain_sources += files(
  'weft-android-startups.c',
  'weft-harmony-startups.c',
  'weft-startup-harms.c',
  'weft-startups-domain.c',
)
folder_tests += {'startups': files('test-startups.c')}
