library_sources += files(
  'arena.c',
  'array_piece.c',
  'entry.c',
  'hash_table.c',
  'operator.c',
  'process.c',
  'quota.c',
  'report.c',
  'text.c',
  'type.c',
)
