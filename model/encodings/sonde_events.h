/* SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0 */
/* Generated from rtl/sonde_events.rdl by `make registers`. Do not edit.
 * Offsets are in bytes. A member of a group has its offset within one element, as in
 * SONDE_FIFO + n * SONDE_FIFO_STRIDE + SONDE_FIFO_DOORBELL. Masks are in place.
 * SONDE_FOR_EACH_* calls X(NAME, value, "name") for each value of an encoding. */
#ifndef SONDE_EVENTS_H
#define SONDE_EVENTS_H

#define SONDE_CALLS_LAST_ID 15u
#define SONDE_TASKS_LAST_ID 23u
#define SONDE_SAMPLES_LAST_ID 31u
#define SONDE_LOG_LAST_ID 63u
#define SONDE_SAMPLES_BETWEEN_SETTINGS 32u
#define SONDE_SAMPLES_MOST_MISSED 255u
#define SONDE_TASKS_COPY_TAG 65280u

#define SONDE_CALLS_CALL 0u
#define SONDE_CALLS_RETURN 1u
#define SONDE_CALLS_TRAP 2u
#define SONDE_CALLS_JUMP 3u
#define SONDE_CALLS_INTERRUPT 4u
#define SONDE_CALLS_EXCEPTION 5u
#define SONDE_CALLS_TRAP_RETURN 6u
#define SONDE_CALLS_CAUSE 7u
#define SONDE_CALLS_FAULT_ADDRESS 8u
#define SONDE_CALLS_MISSED 9u

#define SONDE_TASKS_SWITCH 16u
#define SONDE_TASKS_END 17u
#define SONDE_TASKS_INTERRUPT_BEGIN 18u
#define SONDE_TASKS_INTERRUPT_END 19u

#define SONDE_SAMPLES_SETTINGS 24u
#define SONDE_SAMPLES_MISSED 25u
#define SONDE_SAMPLES_SAMPLE 192u

#define SONDE_LOG_FIRST 32u
#define SONDE_LOG_MORE 48u

#define SONDE_CALLS_EVENT_ID_LSB 0u
#define SONDE_CALLS_EVENT_ID_WIDTH 8u
#define SONDE_CALLS_EVENT_ID_MASK 0x000000FFu

#define SONDE_TASKS_EVENT_ID_LSB 0u
#define SONDE_TASKS_EVENT_ID_WIDTH 8u
#define SONDE_TASKS_EVENT_ID_MASK 0x000000FFu

#define SONDE_SAMPLES_EVENT_ID_LSB 0u
#define SONDE_SAMPLES_EVENT_ID_WIDTH 8u
#define SONDE_SAMPLES_EVENT_ID_MASK 0x000000FFu

#define SONDE_LOG_EVENT_ID_LSB 0u
#define SONDE_LOG_EVENT_ID_WIDTH 8u
#define SONDE_LOG_EVENT_ID_MASK 0x000000FFu

#define SONDE_SAMPLE_ID_EVENT_LSB 0u
#define SONDE_SAMPLE_ID_EVENT_WIDTH 4u
#define SONDE_SAMPLE_ID_EVENT_MASK 0x0000000Fu
#define SONDE_SAMPLE_ID_SERIES_LSB 4u
#define SONDE_SAMPLE_ID_SERIES_WIDTH 1u
#define SONDE_SAMPLE_ID_SERIES_MASK 0x00000010u
#define SONDE_SAMPLE_ID_STALLED_LSB 5u
#define SONDE_SAMPLE_ID_STALLED_WIDTH 1u
#define SONDE_SAMPLE_ID_STALLED_MASK 0x00000020u

#define SONDE_LOG_ID_WORDS_TO_COME_LSB 0u
#define SONDE_LOG_ID_WORDS_TO_COME_WIDTH 4u
#define SONDE_LOG_ID_WORDS_TO_COME_MASK 0x0000000Fu

#define SONDE_UNKNOWN_ADDRESS 0xFFFFFFFFu

#define SONDE_FOR_EACH_CALLS(X) \
    X(CALL, 0, "call") \
    X(RETURN, 1, "return") \
    X(TRAP, 2, "trap") \
    X(JUMP, 3, "jump") \
    X(INTERRUPT, 4, "interrupt") \
    X(EXCEPTION, 5, "exception") \
    X(TRAP_RETURN, 6, "trap_return") \
    X(CAUSE, 7, "cause") \
    X(FAULT_ADDRESS, 8, "fault_address") \
    X(MISSED, 9, "missed")

#define SONDE_FOR_EACH_TASKS(X) \
    X(SWITCH, 16, "switch") \
    X(END, 17, "end") \
    X(INTERRUPT_BEGIN, 18, "interrupt_begin") \
    X(INTERRUPT_END, 19, "interrupt_end")

#define SONDE_FOR_EACH_SAMPLES(X) \
    X(SETTINGS, 24, "settings") \
    X(MISSED, 25, "missed") \
    X(SAMPLE, 192, "sample")

#define SONDE_FOR_EACH_LOG(X) \
    X(FIRST, 32, "first") \
    X(MORE, 48, "more")

#endif
