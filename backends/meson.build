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
endforeach
