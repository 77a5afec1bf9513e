tool_sources += files('main.c')
