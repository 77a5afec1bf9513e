program_tests += {'packs': {
  'command': [python.full_path(), files('packs.py')],
  'backends': [],
  'env': {'BUILD': meson.project_build_root(), 'SANITIZERS': get_option('b_sanitize')},
  'depends': [
    executable('app', 'app.c', dependencies: impel_dep),
    executable('app-moved', 'app.c', c_args: '-DMOVED', dependencies: impel_dep),
    executable('any-size', 'any_size.c', dependencies: impel_dep),
    shared_module('impel-paper', 'paper.c', include_directories: public_include),
    shared_module('no-compilers', 'no_compilers.c', dependencies: system_deps),
    get_variable('hollow', []),
    get_variable('stand_ins', {}).get('hip6', []),
  ],
}}
