library_sources += files(
  'check.c',
  'declare.c',
)

library_sources += embed.process('dialect.cl')
