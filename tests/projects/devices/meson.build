project('devices', 'c')
executable('main', 'main.c', dependencies: dependency('OpenCL'))
