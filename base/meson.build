library_sources += files(
  'allocate.c',
  'arena.c',
  'array_piece.c',
  'entry.c',
  'hash_table.c',
  'operator.c',
  'own_definitions.c',
  'process.c',
  'quota.c',
  'report.c',
  'text.c',
  'type.c',
)
