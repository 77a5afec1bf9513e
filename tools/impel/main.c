// The `impel` command: reads the command line and starts a subcommand.
#include "common.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: impel COMMAND [OPTION]...\n"
    "       impel --help | --version\n"
    "\n"
    "impel info        Show the backends, their devices, and which one is selected.\n"
    "  --json            Print JSON.\n"
    "\n"
    "impel conform     Check the selected device against a serial reference.\n"
    "  --filter GLOB     Run the cases that match, such as 'sort/*'. May be repeated.\n"
    "  --except GLOB     Leave out the cases that match. May be repeated.\n"
    "  --seed N          Draw other data and other random cases. The default is 1.\n"
    "  --full            Add every type and view, and sizes past 2^32.\n"
    "  --jobs N          Share the cases among N processes. The default is 1.\n"
    "  --shard I/N       Run the I-th of N parts, counted from 1.\n"
    "  --list            Print the cases' names and run nothing.\n"
    "  --verbose         Print each case, with its time and the kernels that it added.\n"
    "\n"
    "impel bench       Time the selected device on random data, and check the results.\n"
    "  --filter GLOB     Run the rows that match, such as 'sort*'. May be repeated.\n"
    "  --size N          Elements in a row, such as 1000000 or 2^20. The default is 2^24.\n"
    "  --json            Print JSON.\n"
    "  --list            Print the rows' names and run nothing.\n"
    "\n"
    "impel tune        Find the fastest tile shapes for the selected GPU, and save them.\n"
    "  --filter GLOB     Tune the kernels that match, such as 'radix*'. May be repeated.\n"
    "  --size N          Tune for inputs of about N elements alone.\n"
    "  --seconds N       Try no more shapes after this long. The default is 270.\n"
    "  --reset           Remove the saved shapes, and tune nothing.\n"
    "  --list            Print the shapes in use, and tune nothing.\n"
    "\n"
    "impel pack [OPTION]... -- PROGRAM [ARGUMENT]...\n"
    "                  Run a program, and compile the kernels of its calls into a pack.\n"
    "  --target LIST     The GPUs to compile for, such as sm_80,sm_90,gfx90a,opencl:0.\n"
    "  -o, --output FILE The pack to write.\n"
    "  --add             Keep the kernels that the pack has. Its targets are the default.\n"
    "  --embed FILE      Also write a C file that makes the pack part of a program.\n"
    "  --jobs N          Compile in N processes. The default is one for each core.\n"
    "impel pack --list PACK\n"
    "                  Print a pack's targets and kernels.\n"
    "\n"
    "impel check [OPTION]... -- PROGRAM [ARGUMENT]...\n"
    "                  Run a program, and fail if a GPU's compiler refuses one of its kernels.\n"
    "  --target LIST     The GPUs to compile for. The default is every compiler present.\n"
    "  --jobs N          Compile in N processes. The default is one for each core.\n"
    "\n"
    "impel cache       List the compiled kernels in the cache.\n"
    "  --show NAME       Print the source of the kernel whose name starts so.\n"
    "  --clear           Remove them all. The shapes that `impel tune` saved stay.\n"
    "\n"
    "IMPEL_BACKEND selects the device, as in IMPEL_BACKEND=cuda, opencl:1 or hip,cpu.\n"
    "The exit status is 0 for success, 1 for a failure and 2 for a bad command line.\n";

static const struct option known_options[] = {
    {"filter", required_argument, NULL, 'f'}, {"except", required_argument, NULL, 'x'},
    {"seed", required_argument, NULL, 's'},   {"size", required_argument, NULL, 'n'},
    {"shard", required_argument, NULL, 'p'},  {"full", no_argument, NULL, 'a'},
    {"json", no_argument, NULL, 'j'},         {"list", no_argument, NULL, 'l'},
    {"verbose", no_argument, NULL, 'v'},      {"help", no_argument, NULL, 'h'},
    {"jobs", required_argument, NULL, 'w'},   {"seconds", required_argument, NULL, 't'},
    {"reset", no_argument, NULL, 'r'},        {"target", required_argument, NULL, 'g'},
    {"output", required_argument, NULL, 'o'}, {"add", no_argument, NULL, 'd'},
    {"embed", required_argument, NULL, 'e'},  {"show", required_argument, NULL, 'u'},
    {"clear", no_argument, NULL, 'c'},        {NULL, 0, NULL, 0},
};

typedef struct command {
    const char *name;
    const char *accepts; // codes from known_options
    int (*run)(const options *given);
    bool has_operands;
} command;

static const command commands[] = {
    {"info", "j", command_info, false},      {"conform", "fxspwalv", command_conform, false},
    {"bench", "fnjl", command_bench, false}, {"tune", "fntrl", command_tune, false},
    {"pack", "godewl", command_pack, true},  {"check", "gw", command_check, true},
    {"cache", "ucl", command_cache, false},
};

// Reads a decimal number that ends at `terminator`.
static bool parse_number(const char *text, char terminator, uint64_t *number)
{
    char *end = NULL;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return isdigit((unsigned char)text[0]) && errno == 0 && *end == terminator;
}

static bool parse_size(const char *text, uint64_t *size)
{
    if (strncmp(text, "2^", 2) != 0)
        return parse_number(text, '\0', size) && *size > 0;
    uint64_t power = 0;
    if (!parse_number(text + 2, '\0', &power) || power > 63)
        return false;
    *size = UINT64_C(1) << power;
    return true;
}

static bool parse_shard(const char *text, options *given)
{
    uint64_t number = 0;
    if (!parse_number(text, '/', &number) ||
        !parse_number(strchr(text, '/') + 1, '\0', &given->shard_count))
        return false;
    given->shard = number - 1;
    return given->shard < given->shard_count;
}

// Returns what is wrong with the value, or NULL.
static const char *take_option(int code, const char *value, options *given)
{
    switch (code) {
    case 'f':
        if (given->filter_count == MAX_FILTERS)
            return "too many filters at";
        given->filters[given->filter_count++] = value;
        return NULL;
    case 'x':
        if (given->exception_count == MAX_FILTERS)
            return "too many exceptions at";
        given->exceptions[given->exception_count++] = value;
        return NULL;
    case 's':
        return parse_number(value, '\0', &given->seed) ? NULL : "--seed takes a number, not";
    case 'n':
        return parse_size(value, &given->size) ? NULL : "--size takes a positive number, not";
    case 't':
        return parse_size(value, &given->seconds) ? NULL : "--seconds takes a positive number, not";
    case 'p':
        return parse_shard(value, given) ? NULL : "--shard takes I/N with I from 1 to N, not";
    case 'w':
        return parse_size(value, &given->jobs) && given->jobs <= MAX_JOBS
                   ? NULL
                   : "--jobs takes a number from 1 to 1024, not";
    case 'g':
        given->targets = value;
        return NULL;
    case 'o':
        given->output = value;
        return NULL;
    case 'e':
        given->embedding = value;
        return NULL;
    case 'u':
        given->shown = value;
        return NULL;
    default:
        given->add |= code == 'd';
        given->clear |= code == 'c';
        given->full |= code == 'a';
        given->json |= code == 'j';
        given->list |= code == 'l';
        given->reset |= code == 'r';
        given->verbose |= code == 'v';
        return NULL;
    }
}

static int print_usage(void)
{
    fputs(usage, stdout);
    return EXIT_SUCCESS;
}

static int run_command(const command *chosen, int argc, char **argv)
{
    options given = {.seed = 1, .seconds = 270, .shard_count = 1};
    while (optind < argc) {
        const char *word = argv[optind];
        const int code = getopt_long(argc, argv, "+:ho:", known_options, NULL);
        if (code == 'h')
            return print_usage();
        if (code == -1 && chosen->has_operands)
            break;
        if (code == -1)
            return refuse("unexpected argument", word);
        if (code == ':')
            return refuse("a value must follow", word);
        if (strchr(chosen->accepts, code) == NULL)
            return refuse("this command has no option", word);
        const char *problem = take_option(code, optarg, &given);
        if (problem != NULL)
            return refuse(problem, optarg);
    }
    given.operands = argv + optind;
    if (chosen->has_operands && optind == argc)
        return refuse(given.list ? "a pack must follow" : "a program must follow", chosen->name);
    return chosen->run(&given);
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        fputs(usage, stderr);
        return EXIT_USAGE;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)
        return print_usage();
    if (strcmp(argv[1], "--version") == 0) {
        printf("impel %s\n", impel_version());
        return EXIT_SUCCESS;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(argv[1], commands[i].name) == 0)
            return run_command(&commands[i], argc - 1, argv + 1);
    }
    return refuse("unknown command", argv[1]);
}

int main(int argc, char **argv)
{
    const int status = dispatch(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fputs("impel: could not write to standard output\n", stderr);
        return EXIT_FAILURE;
    }
    return status;
}
