criterion_tests += {
  'cpu-scratch': {'sources': files('scratch.c'), 'backends': []},
  'cpu-fields': {'sources': files('fields.c'), 'backends': ['cpu']},
  'cpu-high-level': {'sources': files('high_level.c'), 'backends': ['cpu'], 'env': {'IMPEL_CPU_THREADS': '3'}},
  'cpu-long-inputs': {'sources': files('long_inputs.c'), 'backends': ['cpu'], 'env': {'IMPEL_CPU_THREADS': '1'}},
  'cpu-rows': {'sources': files('rows.c'), 'backends': ['cpu'], 'env': {'IMPEL_CPU_THREADS': '3'}},
  'cpu-sorts': {'sources': files('sorts.c'), 'backends': ['cpu'], 'env': {'IMPEL_CPU_THREADS': '3'}},
  'cpu-structs': {'sources': files('structs.c'), 'backends': ['cpu'], 'env': {'IMPEL_CPU_THREADS': '3'}},
  'cpu-text': {'sources': files('text.c'), 'backends': ['cpu']},
  'cpu-threads': {'sources': files('threads.c'), 'backends': ['cpu']},
  'cpu-uncached': {'sources': files('uncached.c'), 'backends': ['cpu'], 'env': {'IMPEL_CPU_THREADS': '3'}},
  'cpu-vectors': {
    'sources': files('selections.c', 'short_rows.c', 'sums.c'),
    'backends': ['cpu'],
    'env': {'IMPEL_CPU_THREADS': '1'},
    'variants': {
      'threads': {'IMPEL_CPU_THREADS': '3'},
      'avx2': {'IMPEL_CPU_THREADS': '1', 'IMPEL_DISABLE': 'avx512'},
      'portable': {'IMPEL_CPU_THREADS': '1', 'IMPEL_DISABLE': 'avx2,avx512'},
    },
  },
}

if host_machine.cpu_family() == 'x86_64'
  words_over_stand_in = static_library('words-over-stand-in',
    '../../backends/cpu/sorting/words_avx512.c',
    c_args: ['-I' + meson.current_source_dir() / 'stand-in'],
    include_directories: source_include,
    dependencies: impel_dep.partial_dependency(compile_args: true, includes: true),
  )
  criterion_tests += {
    'cpu-words': {
      'sources': files('words.c', '../../backends/cpu/sorting/word_sort.c',
        '../../backends/cpu/sorting/words_avx2.c'),
      'objects': words_over_stand_in.extract_all_objects(recursive: false),
      'backends': [],
    },
  }
endif

program_tests += {
  'conform-portable': {
    'command': conform_native,
    'backends': ['cpu'],
    'env': {'IMPEL_DISABLE': 'avx2,avx512', 'IMPEL_CPU_THREADS': '7'},
    'timeout': 1800,
  },
  'conform-avx2': {
    'command': conform_native,
    'backends': ['cpu'],
    'env': {'IMPEL_DISABLE': 'avx512'},
    'timeout': 1800,
  },
  # A lone worker scans without totalling each tile first, and selects in smaller tiles.
  'conform-one-thread': {
    'command': [impel_tool, 'conform', '--filter', '*scan*', '--filter', '*_if/*', '--filter', '*partition*', '--filter', 'unique*'],
    'backends': ['cpu'],
    'env': {'IMPEL_CPU_THREADS': '1'},
  },
}
