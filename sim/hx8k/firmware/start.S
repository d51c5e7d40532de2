// Sets up the stack and the variables, and shows the result of main on the LEDs.
    .section .reset, "ax"
    .globl reset
    .type reset, @function
reset:
    la sp, stack_top

    la a0, data_start
    la a1, data_end
    la a2, data_image
    j 2f
1:  lw a3, 0(a2)
    sw a3, 0(a0)
    addi a0, a0, 4
    addi a2, a2, 4
2:  bltu a0, a1, 1b

    la a0, bss_start
    la a1, bss_end
    j 2f
1:  sw zero, 0(a0)
    addi a0, a0, 4
2:  bltu a0, a1, 1b

    call main
    sw a0, board_status, a1
1:  j 1b
    .size reset, . - reset
