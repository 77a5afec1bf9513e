project('impel', 'c',
  version: '0.1.0',
  meson_version: '>=1.0.0',
  default_options: ['c_std=c11', 'buildtype=debugoptimized', 'warning_level=2'],
)

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', language: 'c')

# For the source; tests get the project's warning level alone.
strict_args = cc.get_supported_arguments(
  '-Wconversion', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla', '-Wformat=2',
)
public_include = include_directories('include')
source_include = include_directories('.', 'include')
system_deps = [
  dependency('threads'),
  cc.find_library('dl', required: false),
]
libm = cc.find_library('m', required: false)

embed = generator(find_program('tools/embed.py'),
  output: '@PLAINNAME@.h',
  arguments: ['@INPUT@', '@OUTPUT@'],
)

plugin_dir = get_option('libdir') / 'impel'

# Each folder adds to these. A plugin is NAME: {'sources': [...], 'dependencies': [...]}.
library_sources = []
plugins = {}
subdir('core')
subdir('algorithms')
subdir('kernels')
subdir('backends')

libimpel = shared_library('impel', library_sources,
  c_args: strict_args + ['-DPLUGIN_DIR="@0@"'.format(get_option('prefix') / plugin_dir)],
  include_directories: source_include,
  dependencies: system_deps,
  gnu_symbol_visibility: 'hidden',
  # Worker threads and vendors' callbacks may outlive a dlclose.
  link_args: '-Wl,-z,nodelete',
  version: meson.project_version(),
  install: true,
)
impel_dep = declare_dependency(link_with: libimpel, include_directories: public_include,
  dependencies: libm)

# Built here so that they lie beside the library, where it looks for them.
plugin_targets = []
foreach name, plugin : plugins
  plugin_targets += shared_module('impel-' + name, plugin['sources'],
    c_args: strict_args,
    include_directories: source_include,
    dependencies: system_deps + plugin['dependencies'],
    gnu_symbol_visibility: 'hidden',
    install: true,
    install_dir: plugin_dir,
  )
endforeach

# The example backends, which the tests use. They are not installed.
plugin_targets += shared_module('impel-sim', 'examples/backend/machine.c', 'examples/backend/plugin.c',
  c_args: strict_args + [
    '-DPRELUDE_PATH="@0@"'.format(meson.current_source_dir() / 'examples/backend/prelude.cl')],
  include_directories: public_include,
  dependencies: system_deps,
  gnu_symbol_visibility: 'hidden',
)
plugin_targets += shared_module('impel-tally', 'examples/backend-override/plugin.c',
  c_args: strict_args,
  include_directories: public_include,
)

tool_sources = []
subdir('tools/impel')
impel_tool = executable('impel', tool_sources,
  c_args: strict_args,
  dependencies: [impel_dep] + system_deps,
  install: true,
)

if get_option('examples')
  subdir('examples')
endif
subdir('tests')
subdir('bench')
