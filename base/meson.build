library_sources += files(
  'arena.c',
  'operator.c',
  'process.c',
  'report.c',
  'type.c',
)
