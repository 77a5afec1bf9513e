criterion_tests += {'dialect': {
  'sources': files('declarations.c', 'structs.c'), 'backends': test_backends + ['sim'],
}}

if get_option('b_sanitize') != 'none' or get_option('b_coverage')
  test('dialect-flags', skip, args: 'an instrumented build is not for shipping')
else
  program_tests += {'dialect-flags': {
    'command': [python.full_path(), files('flags.py')],
    'backends': [],
    'env': {
      'BUILD': meson.project_build_root(),
      'PYTHONPATH': ':'.join([meson.project_source_root() / 'tests',
        meson.project_source_root() / 'tests/shipping']),
    },
  }}
endif

if nvcc.found()
  test('dialect-nvcc', nvcc, suite: 'host', timeout: 300, args: [
    '-O2', '-Xcompiler=-Wall,-Wextra,-Werror', '-Werror=all-warnings',
    '-I' + meson.project_source_root() / 'include',
    '-c', files('under_nvcc.cu'), '-o', meson.current_build_dir() / 'under_nvcc.o',
  ])
else
  test('dialect-nvcc', skip, args: 'nvcc is not installed')
endif

if meson.is_cross_build() or not add_languages('cpp', required: false, native: false)
  foreach name : ['dialect-names', 'dialect-namespaces']
    test(name, skip, args: 'it needs a native build with a C++ compiler')
  endforeach
  subdir_done()
endif

program_tests += {'dialect-namespaces': {
  'command': [executable('dialect-namespaces', 'namespaces.cpp',
    dependencies: impel_dep, override_options: 'cpp_std=c++17')],
  'backends': test_backends + ['sim'],
}}

# The differential test: list-names prints the dialect's list, and generate.py turns that into
# operators in each form.
list_names = executable('list-names', 'list_names.c',
  objects: libimpel.extract_objects(dialect_list),
  include_directories: source_include,
)
forms = static_library('forms',
  custom_target('forms',
    command: [python, files('generate.py'), list_names, '@OUTPUT@'],
    output: ['c.c', 'text.c', 'tgmath.c', 'cpp.cpp', 'cpp_using.cpp'],
    depend_files: files('cases.py'),
    env: {'PYTHONDONTWRITEBYTECODE': '1'},
  ),
  include_directories: source_include,
  # The cases convert and compare types on purpose.
  c_args: '-w',
  cpp_args: '-w',
  override_options: ['cpp_std=c++17', 'debug=false'],
)
dialect_names = executable('dialect-names', 'differential.c',
  link_with: forms, include_directories: source_include, dependencies: impel_dep)
program_tests += {'dialect-names': {'command': [dialect_names], 'backends': test_backends + ['sim']}}

foreach vendor, target : {'cuda': 'sm_90', 'hip': 'gfx90a'}
  if vendor not in plugins
    test('dialect-names-' + target, skip, args: 'the @0@ plugin is left out'.format(vendor))
    continue
  endif
  compiler = executable('dialect-compile-' + vendor,
    files('offline.c', '../backends/offline' / vendor + '.c'),
    get_variable(vendor + '_compiler_sources'), plugin_sources, rtc_sources,
    link_with: forms,
    include_directories: source_include,
    dependencies: [impel_dep] + system_deps + plugins[vendor]['dependencies'],
  )
  program_tests += {'dialect-names-' + target: {'command': [compiler, target], 'backends': []}}
endforeach
