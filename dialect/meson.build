dialect_list = files('names.c')
library_sources += dialect_list
library_sources += files(
  'carried.c',
  'check.c',
  'declare.c',
  'lexeme.c',
  'phase_rules.c',
  'phases.c',
  'reader.c',
  'scope.c',
  'translate.c',
  'unexpand.c',
)

library_sources += embed.process(
  'source/bits.cl',
  'source/classes.cl',
  'source/language.cl',
  'source/operator_atomics.cl',
  'source/overloads.cl',
  'source/remquo.cl',
)
