criterion_tests += {'dialect': {'sources': files('declarations.c'), 'backends': test_backends + ['sim']}}
