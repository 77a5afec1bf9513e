library_sources += files(
  'arena.c',
  'operator.c',
  'process.c',
  'report.c',
  'text.c',
  'type.c',
)
