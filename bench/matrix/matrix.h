// The main function of each program that runs the matrix.
#ifndef BENCH_MATRIX_MATRIX_H
#define BENCH_MATRIX_MATRIX_H

#include <string>

// Sets Impel on `backend` against the peers that are linked in. With a null `backend` it times
// Impel alone on the default device. Returns the program's exit status.
int run_matrix(int argc, char **argv, const char *backend);

// Each object of this class adds a line about a peer, such as its version, to the program's
// heading.
struct PeerNote {
    explicit PeerNote(const std::string &text);
};

#endif
