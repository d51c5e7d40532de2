/* SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0 */
/* What the parts of the Linux driver share. docs/linux.md describes it for users. */
#ifndef SONDE_LINUX_H
#define SONDE_LINUX_H

#include <linux/mutex.h>
#include <linux/platform_device.h>
#include <linux/spinlock.h>
#include <linux/sysfs.h>
#include <linux/wait.h>

/* The portable driver's headers are C99. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeclaration-after-statement"
#include "sonde_io.h"
#pragma GCC diagnostic pop

/* The fields of perf_event_attr.config. The upper two are COUNTER_CONFIG. */
#define SONDE_EVENT_COUNTER GENMASK(15, 0)
#define SONDE_EVENT_MODE GENMASK(18, 16)
#define SONDE_EVENT_LINE GENMASK(23, 20)

/*
 * One DMA allocation holds user space's region, and then the pages for perf's snapshots. Sonde's
 * window covers both, except while the counters are lent to user space.
 */
struct sonde_device {
	struct device *dev;
	const char *name;
	void __iomem *registers;
	struct sonde hw; /* its `region` is perf's part of the memory */
	u32 timebase_hz; /* or 0 if unknown */

	void *memory;
	dma_addr_t address;
	size_t user_bytes, bytes;

	struct mutex lock; /* for this group, and for every access by user space */
	unsigned int perf_events;
	bool open, counters_lent, leaving;
	u32 ring_base_lo, ring_base_hi, ring_blocks; /* as user space asked for them */
	wait_queue_head_t unused;

	raw_spinlock_t snapshot_lock; /* held through a snapshot, and to change the run id */
	struct sonde_fifo fifo;
	struct sonde_area snapshot_area;
	unsigned long inexact_reads;
};

/* sonde_platform.c. Both reset Sonde, and need `lock`, and that perf has no events. */
int sonde_lend_counters(struct sonde_device *sonde);
int sonde_keep_counters(struct sonde_device *sonde);

/* sonde_pmu.c */
int sonde_pmu_register(struct sonde_device *sonde);
int sonde_pmu_init(void);
void sonde_pmu_exit(void);

/* sonde_names.c */
bool sonde_can_count(const struct sonde_device *sonde, u32 counter, u32 line, u32 mode);
int sonde_read_names(struct sonde_device *sonde, struct attribute_group *events);

/* sonde_uio.c */
int sonde_uio_register(struct sonde_device *sonde);

/* sonde_access.c */
int sonde_add_register_files(struct sonde_device *sonde);

#endif
