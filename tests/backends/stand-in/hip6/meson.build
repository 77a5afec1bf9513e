stand_ins += {'hip6': shared_library('amdhip64', soversion: '6', c_args: '-DMAJOR=6', kwargs: stand_in)}
