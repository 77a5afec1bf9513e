# Each folder declares its tests in two tables, and this file builds and runs them.
#
#     criterion_tests += {'sort': {'sources': files('sort.c')}}
#     program_tests += {'spmv': {'command': [python, files('spmv.py'), spmv]}}
#
# Optional keys of both:
#     backends   those to run on, by default `test_backends`; [] runs once, with none selected
#     env        a dictionary of more environment variables
#     depends    targets to build first
#     timeout    in seconds
# and of criterion_tests alone: c_args, dependencies, objects, and
#     variants   more runs of the same program: a dictionary from a suffix to that run's `env`
#
# `meson test -C build sort-cpu` runs one test, and `--suite opencl` all those of a backend.
criterion_tests = {}
program_tests = {}

criterion = dependency('criterion', required: get_option('tests'))
python = find_program('python3')
skip = find_program('skip')

test_backends = ['cpu']
foreach name : ['opencl', 'cuda', 'hip']
  if name in plugins
    test_backends += name
  endif
endforeach

test_env = {
  'IMPEL_CACHE_DIR': meson.project_build_root() / 'cache' / 'impel',
  'POCL_CACHE_DIR': meson.project_build_root() / 'cache' / 'pocl',
  # PoCL then builds a kernel once, not again for its group size, and does not vectorise it.
  'POCL_WORK_GROUP_SPECIALIZATION': '0',
  'POCL_WORK_GROUP_METHOD': 'loops',
  'PYTHONDONTWRITEBYTECODE': '1',
  'PYTHONPATH': meson.current_source_dir(),
}

# Compiling kernels is most of what the tests cost, so some runs leave out the expanded twins.
# Those are made of the primitives that the other cases run.
conform = [impel_tool, 'conform']
conform_native = conform + ['--except', '*/expanded']
quick_backends = []
foreach name : test_backends
  quick_backends += name == 'opencl' ? [] : [name]
endforeach
program_tests += {'conform': {'command': conform, 'backends': quick_backends, 'timeout': 1800}}

# A share of the cases, for backends that compile slowly: every algorithm on one type, and the
# algorithms that stand for a primitive at a large size, under each policy and on awkward types.
some_cases = []
foreach cases : [
  'u32/plain', 'u32/resident', 'u32/rows', 'bulky/plain', 'padded/plain', 'text/plain',
  'f32/reproducible', 'bad_order', 'odd_bools', 'float_mode/*', 'f16/plain', 'adopted/plain',
  'halves/*', 'random/*', 'mapped/*', 'every_atomic', 'three_dimensions', 'stamped/plain',
]
  some_cases += ['--filter', '*/' + cases]
endforeach
foreach algorithm : [
  'transform', 'reduce', 'inclusive_scan', 'copy_if', 'reduce_by_key', 'sort_by_key', 'merge',
  'set_union', 'find_if', 'histogram_even', 'top_k', 'lower_bound', 'minmax_element',
  'run_length_decode', 'reduce_by_index', 'reduce_columns', 'segmented_reduce',
  'segmented_inclusive_scan', 'segmented_sort', 'segmented_top_k',
]
  some_cases += ['--filter', algorithm + '/u32/large', '--filter', algorithm + '/policy/*']
endforeach
if 'opencl' in plugins
  program_tests += {
    'conform-some': {'command': conform_native + some_cases, 'backends': ['opencl'], 'timeout': 1800},
  }
endif
test('layers', python, args: files('layers.py'), suite: 'host')

subdir('core')
subdir('algorithms')
subdir('backends')
subdir('cpu')
subdir('dialect')
subdir('manual')
subdir('mpi')
subdir('packs')
subdir('releases')
subdir('shipping')
if get_option('examples')
  subdir('examples')
endif

foreach name, spec : criterion_tests
  if criterion.found()
    program = executable('test-' + name, spec['sources'],
      c_args: spec.get('c_args', []),
      objects: spec.get('objects', []),
      include_directories: source_include,
      dependencies: [impel_dep, criterion] + system_deps + spec.get('dependencies', []),
    )
    # Criterion names a skipped test only when it is verbose.
    run = spec + {'command': [program, '--jobs=1', '--verbose']}
    program_tests += {name: run}
    foreach suffix, env : spec.get('variants', {})
      program_tests += {name + '-' + suffix: run + {'env': env}}
    endforeach
  else
    test(name, skip, args: 'Criterion is not installed')
  endif
endforeach

on_backend = find_program('on-backend')
foreach name, spec : program_tests
  backends = spec.get('backends', test_backends)
  foreach backend : backends.length() > 0 ? backends : ['']
    test(backend == '' ? name : name + '-' + backend, on_backend,
      args: [impel_tool, backend] + spec['command'],
      env: test_env + spec.get('env', {}),
      depends: plugin_targets + spec.get('depends', []),
      suite: backend == '' ? 'host' : backend,
      timeout: spec.get('timeout', 600),
      priority: spec.get('timeout', 600), # the longest start first
    )
  endforeach
endforeach

# The linters, sanitizers and downloaded drivers run under tools/test, not under a plain `meson test`.
add_test_setup('default', exclude_suites: ['lint', 'sanitize', 'drivers'], is_default: true)
add_test_setup('everything')
foreach linter : ['clang-tidy', 'clang-format', 'shellcheck']
  test(linter, find_program('../tools/lint'),
    args: [linter, '--build', meson.project_build_root()],
    suite: 'lint',
    timeout: 1200,
    priority: 1200,
  )
endforeach
sanitize = find_program('../tools/sanitize')
sanitizing = {'suite': 'sanitize', 'timeout': 1100, 'priority': 1100}
foreach kind : ['address', 'thread']
  test('sanitize-' + kind, sanitize, args: kind, kwargs: sanitizing)
endforeach
foreach kind, backend : {'oclgrind': 'opencl', 'cuda': 'cuda'}
  if backend in plugins
    test('sanitize-' + kind, on_backend,
      args: [impel_tool, backend, sanitize.full_path(), kind, '--build', meson.project_build_root()],
      kwargs: sanitizing,
    )
  else
    test('sanitize-' + kind, skip, args: 'the @0@ plugin is left out'.format(backend))
  endif
endforeach
