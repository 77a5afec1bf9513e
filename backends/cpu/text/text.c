// Compiles an operator given as text, in a private temporary folder, and loads the result.
#include "backends/cpu/text/text.h"

#include "backends/cpu/text/text_source.h"
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_LOG_BYTES = 2048,
    CACHE_LISTS = 4093, // a prime, so that aligned addresses spread over all of them
};

typedef struct compiled {
    const struct compiled *next;
    const impel_op_definition *op;
    uint32_t level;
    impel_loops loops;
} compiled;

typedef struct build {
    const impel_op_definition *op;
    uint32_t level;
    char folder[PATH_MAX - 16];
    char source[PATH_MAX];
    char library[PATH_MAX];
    char log[PATH_MAX];
} build;

// It only grows, so it needs no lock that a fork could leave held. Threads that race to compile one
// operator each add an entry.
static _Atomic(const compiled *) cache[CACHE_LISTS];

static const char *setting(const char *name, const char *otherwise)
{
    const char *value = secure_getenv(name);
    return value && value[0] ? value : otherwise;
}

static impel_status refuse(const build *b, impel_status status, const char *problem,
                           const char *subject, const char *reason)
{
    return cpu_services->fail(status, "operator %s (%s:%u) %s %s: %s", b->op->name, b->op->file,
                              b->op->line, problem, subject, reason);
}

static impel_status make_folder(build *b)
{
    const char *parent = setting("TMPDIR", "/tmp");
    snprintf(b->folder, sizeof b->folder, "%s/impel-XXXXXX", parent);
    if (!mkdtemp(b->folder))
        return refuse(b, IMPEL_ERROR_SYSTEM, "needs a folder in TMPDIR,", parent, strerror(errno));
    snprintf(b->source, sizeof b->source, "%s/operator.c", b->folder);
    snprintf(b->library, sizeof b->library, "%s/operator.so", b->folder);
    snprintf(b->log, sizeof b->log, "%s/log", b->folder);
    return IMPEL_OK;
}

static void remove_folder(const build *b)
{
    unlink(b->source);
    unlink(b->library);
    unlink(b->log);
    rmdir(b->folder);
}

static impel_status write_file(const build *b, const char *source)
{
    FILE *file = fopen(b->source, "we");
    if (file) {
        fputs(source, file);
        const bool failed = ferror(file);
        if (fclose(file) == 0 && !failed)
            return IMPEL_OK;
    }
    return refuse(b, IMPEL_ERROR_SYSTEM, "could not be written to", b->source, strerror(errno));
}

static impel_status write_source(const build *b)
{
    text_buffer source = {0};
    cpu_text_source(&source, b->op);
    const impel_status status =
        source.failed ? IMPEL_ERROR_OUT_OF_MEMORY : write_file(b, source.bytes);
    text_release(&source);
    return status;
}

// Gives an error number. The child gets none of the caller's streams or blocked signals.
static int spawn(const char *const *command, const char *log, pid_t *child)
{
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    int error = posix_spawn_file_actions_init(&files);
    if (error)
        return error;
    error = posix_spawnattr_init(&attributes);
    if (!error) {
        sigset_t signals;
        sigemptyset(&signals);
        posix_spawnattr_setsigmask(&attributes, &signals);
        sigfillset(&signals);
        posix_spawnattr_setsigdefault(&attributes, &signals);
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
        if (posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log, O_RDWR | O_CREAT, 0600) ||
            posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO) ||
            posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDIN_FILENO))
            error = ENOMEM;
        else
            error = posix_spawnp(child, command[0], &files, &attributes, (char *const *)command,
                                 environ);
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&files);
    return error;
}

static impel_status report_log(const build *b, const char *compiler)
{
    char text[MAX_LOG_BYTES] = "";
    FILE *file = fopen(b->log, "re");
    if (file) {
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        fclose(file);
    }
    text_buffer clean = {0};
    add_without_prefixes(&clean, text[0] ? text : "it gave no reason, so TMPDIR may be full");
    const impel_status status = refuse(b, IMPEL_ERROR_COMPILE, "did not compile with", compiler,
                                       clean.failed ? text : clean.bytes);
    text_release(&clean);
    return status;
}

static impel_status run_compiler(const build *b)
{
    const char *compiler = setting("IMPEL_CC", "cc");
    const char *const command[] = {
        compiler,
        "-std=c11",
        "-O3",
        "-ffp-contract=off",
        "-fno-math-errno",
        "-fmerge-all-constants", // or a const table might be built anew for each element
        "-fPIC",
        "-shared",
        "-Werror=implicit-function-declaration",
        "-Werror=return-type",
        "-Wl,-z,defs",
        "-o",
        b->library,
        b->source,
        "-lm",
        b->level > 0 ? "-mavx2" : NULL,
        NULL,
    };
    cpu_services->log(IMPEL_LOG_COMPILE, "compiling operator %s with %s", b->op->name, compiler);
    pid_t child;
    const int error = spawn(command, b->log, &child);
    if (error) {
        return refuse(
            b, error == ENOMEM || error == EAGAIN ? IMPEL_ERROR_SYSTEM : IMPEL_ERROR_UNSUPPORTED,
            "is text, so the CPU backend needs a C compiler (IMPEL_CC names one), but cannot start",
            compiler, strerror(error));
    }
    // If the program reaps its own children there is no status, and the output has to tell.
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status == 0 && access(b->library, R_OK) == 0 ? IMPEL_OK : report_log(b, compiler);
}

static impel_status build_and_load(const build *b, impel_loops *loops)
{
    IMPEL_TRY(write_source(b));
    IMPEL_TRY(run_compiler(b));
    void *library = dlopen(b->library, RTLD_NOW | RTLD_LOCAL);
    void *loop = library ? dlsym(library, CPU_TEXT_LOOP) : NULL;
    if (!loop)
        return refuse(b, IMPEL_ERROR_SYSTEM, "could not be loaded", "from TMPDIR", dlerror());
    memcpy(&loops->map, &loop, sizeof loop);
    return IMPEL_OK;
}

static impel_status compile(compiled *entry)
{
    build *b = cpu_services->allocate(sizeof *b);
    if (!b)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    b->op = entry->op;
    b->level = entry->level;
    impel_status status = make_folder(b);
    if (status == IMPEL_OK) {
        status = build_and_load(b, &entry->loops);
        remove_folder(b);
    }
    cpu_services->release(b);
    return status;
}

impel_status cpu_text_loops(const impel_op_definition *op, uint32_t level,
                            const impel_loops **loops)
{
    _Atomic(const compiled *) *const list = &cache[(uintptr_t)op % CACHE_LISTS];
    for (const compiled *entry = *list; entry; entry = entry->next) {
        if (entry->op == op && entry->level == level) {
            *loops = &entry->loops;
            return IMPEL_OK;
        }
    }
    compiled *entry = cpu_services->allocate(sizeof *entry);
    if (!entry)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    *entry = (compiled){.next = *list, .op = op, .level = level};
    const impel_status status = compile(entry);
    if (status != IMPEL_OK) {
        cpu_services->release(entry);
        return status;
    }
    while (!atomic_compare_exchange_weak(list, &entry->next, entry)) {
    }
    *loops = &entry->loops;
    return IMPEL_OK;
}
