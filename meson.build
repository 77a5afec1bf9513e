project('impel', 'c',
  version: '1.1.0',
  meson_version: '>=1.0.0',
  default_options: [
    'c_std=c11', 'buildtype=debugoptimized', 'warning_level=2', 'pkgconfig.relocatable=true',
  ],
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
# The same for a text that several files include.
embed_once = generator(find_program('tools/embed.py'),
  output: ['@PLAINNAME@.h', '@PLAINNAME@.c'],
  arguments: ['@INPUT@', '@OUTPUT0@', '@OUTPUT1@'],
)

plugin_dir = get_option('libdir') / 'impel'

# Each folder adds to these. A plugin is NAME: {'sources': [...], 'dependencies': [...]}.
library_sources = []
plugins = {}
subdir('base')
subdir('dialect')
subdir('packs')
subdir('core')
subdir('algorithms')
subdir('kernels')
subdir('backends')

# A program that builds Impel as a subproject passes its own flags on, and these must come last.
exact_args = ['-fno-fast-math', '-ffp-contract=off']
# The library masks every floating-point trap. Saying so lets gcc vectorise choices between floats.
library_args = strict_args + exact_args + ['-fno-trapping-math']
library_args += ['-DPLUGIN_DIR="@0@"'.format(get_option('prefix') / plugin_dir)]
seal = [find_program('packaging/seal'), find_program('objcopy')]

# Plugins are built here so that they lie beside the library, where it looks for them.
plugin_targets = []
builtin_objects = []
builtin_names = ['cpu']
foreach name, plugin : plugins
  settings = {
    'sources': plugin['sources'],
    'include_directories': source_include,
    'dependencies': system_deps + plugin['dependencies'],
    'gnu_symbol_visibility': 'hidden',
  }
  if get_option('builtin_backends')
    entry = name + '_plugin'
    parts = static_library(entry, c_args: strict_args + ['-Dimpel_plugin=' + entry], kwargs: settings)
    builtin_objects += custom_target(
      input: parts.extract_all_objects(recursive: false),
      output: entry + '.o',
      command: [seal, entry, '@OUTPUT@', cc.cmd_array(), '@INPUT@'],
    )
    builtin_names += name
  else
    plugin_targets += shared_module('impel-' + name, c_args: strict_args, kwargs: settings,
      install: true,
      install_dir: plugin_dir,
    )
  endif
endforeach
configure_file(
  output: 'builtin_backends.h',
  configuration: {'BUILTIN_BACKENDS': 'X(' + ') X('.join(builtin_names) + ')'},
)

exports = meson.current_source_dir() / 'packaging/exports.map'
libimpel = shared_library('impel', library_sources, builtin_objects,
  c_args: library_args,
  include_directories: source_include,
  dependencies: system_deps,
  gnu_symbol_visibility: 'hidden',
  # Worker threads and vendors' callbacks may outlive a dlclose.
  link_args: ['-Wl,-z,nodelete', '-Wl,--version-script=' + exports],
  link_depends: exports,
  version: meson.project_version(),
  install: true,
)
libimpel_static = static_library('impel',
  custom_target(
    input: libimpel.extract_all_objects(recursive: false),
    output: 'sealed.o',
    command: [seal, 'impel_*', '@OUTPUT@', cc.cmd_array(), '@INPUT@'],
  ),
  dependencies: system_deps,
  install: true,
)

for_users = {
  'include_directories': public_include,
  'dependencies': libm,
  'variables': {'builtin_backends': ' '.join(builtin_names)},
}
static_dep = declare_dependency(link_with: libimpel_static, kwargs: for_users)
impel_dep = static_dep
if get_option('default_library') != 'static'
  impel_dep = declare_dependency(link_with: libimpel, kwargs: for_users)
endif
meson.override_dependency('impel', impel_dep)
if get_option('default_library') == 'shared' # Meson has seen to this for the other values
  meson.override_dependency('impel', static_dep, static: true)
endif

mpi = dependency('mpi', language: 'c', required: get_option('mpi'), include_type: 'system')
if mpi.found()
  subdir('mpi')
endif

# The way up from an installed folder, so that the installed tree refers to itself relatively.
up_to_prefix = {}
foreach folder : ['bindir', 'libdir']
  steps = []
  foreach part : get_option(folder).split('/')
    steps += '..'
  endforeach
  up_to_prefix += {folder: get_option(folder).startswith('/') ? get_option('prefix') : '/'.join(steps)}
endforeach

tool_sources = []
subdir('tools/impel')
impel_tool = executable('impel', tool_sources, pack_sources,
  c_args: strict_args + exact_args,
  include_directories: source_include,
  dependencies: [impel_dep] + system_deps,
  build_by_default: not meson.is_subproject(),
  install: not meson.is_subproject(),
  install_rpath: '$ORIGIN' / up_to_prefix['bindir'] / get_option('libdir'),
)
meson.override_find_program('impel', impel_tool)
if meson.is_subproject()
  subdir_done()
endif

alias_target('product', impel_tool, plugin_targets)
subdir('packaging')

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

if get_option('examples')
  subdir('examples')
endif
subdir('tests')
subdir('bench')
