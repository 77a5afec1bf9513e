# A project of its own: it needs Impel's installed headers, and links nothing of Impel's.
project('impel-sim', 'c', default_options: ['c_std=c11', 'buildtype=debugoptimized'])

shared_module('impel-sim', 'machine.c', 'plugin.c',
  c_args: ['-D_GNU_SOURCE', '-DPRELUDE_PATH="@0@"'.format(meson.current_source_dir() / 'prelude.cl')],
  dependencies: [
    dependency('impel').partial_dependency(compile_args: true, includes: true),
    dependency('threads'),
    meson.get_compiler('c').find_library('dl', required: false),
  ],
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: get_option('libdir') / 'impel',
)
