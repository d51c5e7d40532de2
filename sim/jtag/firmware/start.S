// A trap, or the end of main, leaves the core in a loop.
    .section .vectors, "ax"
    .option norelax

    .type hang, @function
hang:
    j hang
    .size hang, . - hang

    .org 0x100
    .globl reset
    .type reset, @function
reset:
    lui sp, %hi(stack_top)
    call main
    j hang
    .size reset, . - reset
