// Operator bodies are C, and NVRTC, a strict C++ compiler, has no compound literals.
#ifndef BACKENDS_CUDA_LITERALS_H
#define BACKENDS_CUDA_LITERALS_H

// Turns each `(type){...}` into `type {...}`, in place, so that lines and columns stay as they are.
void rewrite_compound_literals(char *source);

#endif
