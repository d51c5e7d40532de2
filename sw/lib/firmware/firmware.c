// Opens ELF files, and finds the one that holds an address.
#define _POSIX_C_SOURCE 200809L
#define _FILE_OFFSET_BITS 64
#include "program.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// NULL, or why the file is of no use.
static const char *check_file(struct program *program) {
    struct stat status;
    if (program->fd < 0 || fstat(program->fd, &status) != 0)
        return strerror(errno);
    if (!S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? strerror(EISDIR) : "an ELF must be a plain file";
    errno = 0;
    program->elf = elf_begin(program->fd, ELF_C_READ, NULL);
    char magic[SELFMAG];
    if (pread(program->fd, magic, SELFMAG, 0) != SELFMAG || memcmp(magic, ELFMAG, SELFMAG) != 0)
        return "not an ELF file: give the program as the linker wrote it, not a .bin or .hex";
    GElf_Ehdr header;
    if (!program->elf || !gelf_getehdr(program->elf, &header))
        return errno == ENOMEM ? strerror(ENOMEM) : "the ELF's header is damaged";
    if (header.e_type != ET_EXEC && header.e_type != ET_DYN)
        return "not a linked program, so its functions have no addresses";
    uint64_t table_bytes = (uint64_t)header.e_shnum * header.e_shentsize;
    if (header.e_shoff > excess((uint64_t)status.st_size, table_bytes))
        return "the ELF is truncated: its table of sections lies past the end of the file";
    program->wide = header.e_ident[EI_CLASS] == ELFCLASS64;
    return NULL;
}

static bool open_program(struct program *program, const char *path,
                         struct sonde_decode_error *error) {
    // Without O_NONBLOCK, a named pipe would wait for a writer before it could be refused.
    program->fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const char *problem = check_file(program);
    if (!problem && !(program->shown.path = strdup(path)))
        problem = strerror(ENOMEM);
    if (problem)
        return sondelib_fail(error, "%s: %s", path, problem);
    if (!sondelib_read_symbols(program, error))
        return false;
    if (!sondelib_find_constants(program))
        return sondelib_fail(error, "%s: %s", path, strerror(ENOMEM));
    const void *id = NULL;
    ssize_t id_bytes = dwelf_elf_gnu_build_id(program->elf, &id);
    program->shown.build_id = id;
    program->shown.build_id_bytes = id_bytes > 0 ? (size_t)id_bytes : 0;
    return sondelib_find_units(program) || sondelib_fail(error, "%s: %s", path, strerror(ENOMEM));
}

static bool add_file(struct sonde_firmware *firmware, const struct sonde_firmware_file *file,
                     struct sonde_decode_error *error) {
    struct program *program = firmware->program, *unused = program + firmware->programs;
    // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): each program in use has a path
    while (program < unused && strcmp(program->shown.path, file->path) != 0)
        program++;
    firmware->use[firmware->uses].core = file->core;
    firmware->use[firmware->uses++].program = program;
    if (program < unused)
        return true;
    firmware->programs++;
    return open_program(program, file->path, error);
}

struct sonde_firmware *sonde_firmware_open(const struct sonde_firmware_file *files, size_t count,
                                           struct sonde_decode_error *error) {
    if (count > SONDE_FIRMWARE_MAX_FILES) {
        sondelib_fail(error, "more than %d ELF files", SONDE_FIRMWARE_MAX_FILES);
        return NULL;
    }
    elf_version(EV_CURRENT);
    struct sonde_firmware *firmware = calloc(1, sizeof *firmware);
    bool opened = true;
    for (size_t i = 0; firmware && opened && i < count; i++)
        opened = add_file(firmware, &files[i], error);
    if (opened && firmware && sondelib_name_functions(firmware))
        return firmware;
    if (opened)
        sondelib_fail(error, "%s", strerror(ENOMEM));
    sonde_firmware_close(firmware);
    return NULL;
}

void sonde_firmware_close(struct sonde_firmware *firmware) {
    if (!firmware)
        return;
    for (size_t i = 0; i < firmware->programs; i++) {
        struct program *program = &firmware->program[i];
        for (size_t k = 0; k < program->functions.count; k++)
            free((void *)program->functions.items[k].shown.name);
        free(program->functions.items);
        free(program->starts);
        free(program->units.items);
        free(program->objects.items);
        free(program->constants.items);
        free((void *)program->shown.path);
        dwarf_end(program->dwarf);
        elf_end(program->elf);
        if (program->fd >= 0)
            close(program->fd);
    }
    free(firmware->functions);
    free(firmware);
}

const struct program *sondelib_program(const struct sonde_firmware *firmware, int core,
                                       size_t index) {
    for (size_t i = 0; firmware && i < firmware->uses; i++) {
        int user = firmware->use[i].core;
        bool serves =
            user == core || user == SONDE_FIRMWARE_EVERY_CORE || core == SONDE_FIRMWARE_EVERY_CORE;
        bool barred = core >= 0 && core <= UINT8_MAX && firmware->use[i].barred[core];
        if (serves && !barred && index-- == 0)
            return firmware->use[i].program;
    }
    return NULL;
}

const struct sonde_firmware_program *sonde_firmware_program(const struct sonde_firmware *firmware,
                                                            int core, size_t index) {
    const struct program *program = sondelib_program(firmware, core, index);
    return program ? &program->shown : NULL;
}

size_t sonde_firmware_functions(const struct sonde_firmware *firmware) {
    return firmware ? firmware->function_count : 0;
}

const struct sonde_firmware_function *sonde_firmware_function(const struct sonde_firmware *firmware,
                                                              size_t index) {
    return index < sonde_firmware_functions(firmware) ? &firmware->functions[index]->shown : NULL;
}

const struct sonde_firmware_function *
sonde_firmware_function_at(const struct sonde_firmware *firmware, unsigned core, uint32_t address) {
    const struct program *program;
    for (size_t i = 0; (program = sondelib_program(firmware, (int)core, i)); i++) {
        const struct function *function = sondelib_function_at(program, address);
        if (function)
            return &function->shown;
    }
    return NULL;
}
