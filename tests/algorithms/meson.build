criterion_tests += {
  # These calls are refused before any backend sees them.
  'refusals': {
    'sources': files('bad_arguments.c', 'bad_operators.c', 'bad_ranges.c'),
    'backends': ['cpu'],
  },
  'algorithms': {'sources': files('edges.c', 'views.c')},
}
