fs = import('fs')

# NAME: why that plugin is not built.
left_out = {}

subdir('common')
subdir('cpu')
subdir('cuda')
subdir('defaults')
subdir('hip')
subdir('opencl')

foreach name, plugin : plugins
  summary(name, 'built', section: 'Plugins')
endforeach
foreach name, reason : left_out
  summary(name, 'left out: ' + reason, section: 'Plugins')
  if get_option('builtin_backends') and get_option(name).auto()
    warning('The backend @0@ is left out: @1@. Say -D@0@=enabled or -D@0@=disabled.'.format(name, reason))
  endif
endforeach
