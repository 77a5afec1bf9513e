stand_ins += {'hip5': shared_library('amdhip64', soversion: '5', c_args: '-DMAJOR=5', kwargs: stand_in)}
