# What `meson install` adds to the libraries, the plugins and the command.
install_subdir('../include/impel', install_dir: get_option('includedir'))
install_man('impel.1')

import('pkgconfig').generate(
  name: 'impel',
  description: 'Parallel algorithms for C, on any GPU or the CPU',
  libraries: ['-L${libdir}', '-limpel', '-lm'],
  libraries_private: ['-pthread', '-ldl'],
  variables: {'plugindir': '${libdir}/impel', 'builtin_backends': ' '.join(builtin_names)},
)

foreach name : ['impel-config.cmake', 'impel-config-version.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: {
      'VERSION': meson.project_version(),
      'MAJOR': meson.project_version().split('.')[0],
      'BUILTIN_BACKENDS': ' '.join(builtin_names),
      'LIB_TO_BIN': up_to_prefix['libdir'] / get_option('bindir'),
      'LIB_TO_INCLUDE': up_to_prefix['libdir'] / get_option('includedir'),
    },
    install_dir: get_option('libdir') / 'cmake/impel',
  )
endforeach
