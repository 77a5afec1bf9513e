# What was written against an earlier release, built with that release's headers alone and run with
# today's library. The files of a release never change, which `frozen-*` checks.
old_include = include_directories('1.0.0/include')
old_folder = meson.current_source_dir() / '1.0.0'

old_program = executable('program-1.0', '1.0.0/program.c',
  include_directories: old_include,
  link_with: libimpel,
  dependencies: libm,
)
old_plugins = [
  shared_module('impel-oldsim', '1.0.0/kernel-plugin/machine.c', '1.0.0/kernel-plugin/plugin.c',
    c_args: '-DPRELUDE_PATH="@0@"'.format(old_folder / 'kernel-plugin/prelude.cl'),
    include_directories: old_include,
    dependencies: system_deps,
    gnu_symbol_visibility: 'hidden',
  ),
  shared_module('impel-serial',
    '1.0.0/primitive-plugin/numbers.c', '1.0.0/primitive-plugin/plugin.c',
    '1.0.0/primitive-plugin/primitives.c', '1.0.0/primitive-plugin/text.c',
    '1.0.0/primitive-plugin/views.c',
    c_args: '-DHEADERS_PATH="@0@"'.format(old_folder / 'include'),
    include_directories: old_include,
    dependencies: system_deps,
    gnu_symbol_visibility: 'hidden',
  ),
]
with_old_plugins = {
  'depends': old_plugins,
  'env': {'IMPEL_PLUGIN_PATH': meson.current_build_dir(), 'IMPEL_TEST_REQUIRE': 'oldsim serial'},
}

program_tests += {
  'program-1.0': {'command': [old_program], 'backends': test_backends + ['sim']},
  'program-and-plugin-1.0': with_old_plugins + {'command': [old_program], 'backends': ['serial']},
  # The plugin of the ten primitives gets every expansion anyway, so its twins would be repeats.
  'conform-1.0': with_old_plugins + {
    'command': conform_native + ['--except', '*/random'], 'backends': ['serial'], 'timeout': 3600,
  },
  'conform-some-1.0': with_old_plugins + {
    'command': conform_native + some_cases + ['--filter', '*16/plain', '--filter', 'for_each_group/*'],
    'backends': ['oldsim'],
    'timeout': 3600,
  },
}
if is_variable('dialect_names')
  program_tests += {
    'dialect-names-1.0': with_old_plugins + {'command': [dialect_names], 'backends': ['oldsim']},
  }
endif

include_1_1 = include_directories('1.1.0/include')
program_1_1 = executable('program-1.1', '1.1.0/program.c',
  include_directories: include_1_1,
  link_with: libimpel,
  dependencies: libm,
)
plugins_1_1 = [
  shared_module('impel-sim11', '1.1.0/kernel-plugin/machine.c', '1.1.0/kernel-plugin/plugin.c',
    c_args: '-DPRELUDE_PATH="@0@"'.format(meson.current_source_dir() / '1.1.0/kernel-plugin/prelude.cl'),
    include_directories: include_1_1,
    dependencies: system_deps,
    gnu_symbol_visibility: 'hidden',
  ),
  shared_module('impel-rows', '1.1.0/task-plugin/plugin.c',
    include_directories: include_1_1,
    gnu_symbol_visibility: 'hidden',
  ),
]
with_plugins_1_1 = {
  'depends': plugins_1_1 + program_1_1,
  'env': {'IMPEL_PLUGIN_PATH': meson.current_build_dir(), 'IMPEL_TEST_REQUIRE': 'sim11 rows'},
}
program_tests += {
  'program-1.1': with_plugins_1_1 + {'command': [program_1_1], 'backends': ['cpu', 'cuda', 'hip', 'sim11']},
  'program-and-plugin-1.1': with_plugins_1_1 + {
    'command': [
      'sh', '-ec', 'report=$("$0"); echo "$report" | grep "took sums"; echo "$report" | grep "took a sort"',
      program_1_1,
    ],
    'backends': ['rows'],
  },
}

foreach release : ['1.0', '1.1']
  test('frozen-' + release, find_program('sha256sum'),
    args: ['--check', '--quiet', '../@0@.0.sha256'.format(release)],
    workdir: meson.current_source_dir() / release + '.0',
    suite: 'host',
  )
endforeach
