// Times the matrix with Impel alone, on the default device. summary.py sets the times and the
// results against those of Impel's cuda backend.
#include "../matrix/matrix.h"

int main(int argc, char **argv)
{
    return run_matrix(argc, argv, nullptr);
}
