# PoCL takes minutes to compile these tests' kernels, so the simulator stands in for OpenCL.
compiled_backends = ['sim']
foreach name : test_backends
  compiled_backends += name in ['cpu', 'opencl'] ? [] : [name]
endforeach
edge_backends = ['cpu'] + compiled_backends

criterion_tests += {
  # These calls are refused before any backend sees them.
  'refusals': {
    'sources': files('bad_arguments.c', 'bad_kernels.c', 'bad_operators.c', 'bad_ranges.c'),
    'backends': ['cpu'],
  },
  'buffers': {'sources': files('buffers.c'), 'backends': ['cpu']},
  'algorithms': {
    'sources': files('adopted.c', 'edges.c', 'floats.c', 'lengths.c', 'views.c'),
    'backends': edge_backends,
  },
}

# Almost every seed is a new kernel where kernels are compiled.
foreach name, spec : {
  'nesting': [['cpu'], '2000', ''],
  'nesting-expanded': [['cpu'], '2000', 'high_level'],
  'nesting-chunked': [['cpu'], '2000', 'host_memory,whole_arrays'],
  'nesting-compiled': [compiled_backends, '100', ''],
}
  program_tests += {name: {
    'command': [python.full_path(), files('nesting/main.py'), spec[1]],
    'backends': spec[0],
    'env': {'LIBIMPEL': libimpel.full_path(), 'IMPEL_DISABLE': spec[2]},
  }}
endforeach

# Without the feature host_memory, the CPU copies host arrays as a GPU does.
program_tests += {
  'conform-chunked': {
    'command': conform_native + ['--filter', '*/host', '--filter', '*/random'],
    'backends': ['cpu'],
    'env': {'IMPEL_DISABLE': 'host_memory,whole_arrays'},
  },
  'oversize': {
    'command': [executable('oversize', 'oversize.c', dependencies: [impel_dep] + system_deps)],
    'env': {'IMPEL_DISABLE': 'host_memory', 'IMPEL_MEMORY_MIB': '2'},
  },
}
