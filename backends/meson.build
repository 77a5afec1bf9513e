subdir('common')
subdir('cpu')
subdir('cuda')
subdir('opencl')
