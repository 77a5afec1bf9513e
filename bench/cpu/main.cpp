// Runs the matrix on Impel's CPU backend, against the CPU peers that are installed.
#include "../matrix/matrix.h"

int main(int argc, char **argv)
{
    return run_matrix(argc, argv, "cpu");
}
