# PoCL takes minutes to compile these tests' kernels, so the simulator stands in for OpenCL.
edge_backends = ['sim']
foreach name : test_backends
  edge_backends += name == 'opencl' ? [] : [name]
endforeach

criterion_tests += {
  # These calls are refused before any backend sees them.
  'refusals': {
    'sources': files('bad_arguments.c', 'bad_operators.c', 'bad_ranges.c'),
    'backends': ['cpu'],
  },
  'buffers': {'sources': files('buffers.c'), 'backends': ['cpu']},
  'algorithms': {'sources': files('dialect.c', 'edges.c', 'lengths.c', 'views.c'), 'backends': edge_backends},
}
program_tests += {
  'dialect-names': {'command': [python.full_path(), files('dialect_names.py')], 'backends': []},
}
