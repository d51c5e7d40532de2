// What CoreMark asks a port to define. Its sources come from the package pythondata-cpu-ibex.
#ifndef CORE_PORTME_H
#define CORE_PORTME_H

#include <stddef.h>
#include <stdint.h>

#define HAS_FLOAT 0
#define HAS_STDIO 0
#define HAS_PRINTF 0
#define MAIN_HAS_NOARGC 1
#define MAIN_HAS_NORETURN 0
#define MULTITHREAD 1
#define SEED_METHOD (-1)      // none of CoreMark's own: the port has get_seed_32
#define MEM_METHOD MEM_MALLOC // the only one whose size can be chosen at run time
#define MEM_LOCATION "main RAM"
#define COMPILER_VERSION "GCC " __VERSION__
#define COMPILER_FLAGS "-O2"

typedef int16_t ee_s16;
typedef uint16_t ee_u16;
typedef int32_t ee_s32;
typedef uint32_t ee_u32;
typedef uint8_t ee_u8;
typedef uintptr_t ee_ptr_int;
typedef size_t ee_size_t;
typedef uint32_t CORE_TICKS;
typedef uint8_t core_portable;

#define align_mem(pointer) ((void *)(((ee_ptr_int)(pointer) + 3) & ~(ee_ptr_int)3))

extern ee_u32 default_num_contexts;

void portable_init(core_portable *port, const int *argc, char *argv[]);
void portable_fini(const core_portable *port);
int ee_printf(const char *format, ...);
int putchar(int character);

#endif
