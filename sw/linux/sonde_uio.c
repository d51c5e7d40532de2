// SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0
/* The region and the trace's interrupt, for one privileged process at a time. */
#include <linux/capability.h>
#include <linux/dma-mapping.h>
#include <linux/module.h>
#include <linux/uio_driver.h>

#include "sonde_linux.h"

static int sonde_uio_open(struct uio_info *info, struct inode *inode)
{
	struct sonde_device *sonde = info->priv;
	int err = 0;

	if (!capable(CAP_SYS_RAWIO))
		return -EPERM;

	mutex_lock(&sonde->lock);
	if (sonde->leaving)
		err = -ENODEV;
	else if (sonde->open)
		err = -EBUSY;
	else
		sonde->open = true;
	mutex_unlock(&sonde->lock);
	return err;
}

/* A trace that nobody drains would stall its sources for ever. perf's FIFO must go on. */
static void sonde_end_trace(struct sonde_device *sonde)
{
	struct sonde trace_alone = sonde->hw;

	trace_alone.parameter[SONDE_PARAM_COUNTERS] = 0;
	if (sonde_halt(&trace_alone))
		dev_err(sonde->dev, "the trace does not stop\n");
	else if (has_trace(&trace_alone))
		sonde_io_reset_trace(&trace_alone);
	sonde_io_write(&trace_alone, SONDE_BUS_ERROR, SONDE_BUS_ERROR_VALID_MASK);
}

/* Called when the last mapping has gone too, however the process ended. */
static int sonde_uio_release(struct uio_info *info, struct inode *inode)
{
	struct sonde_device *sonde = info->priv;

	mutex_lock(&sonde->lock);
	sonde_irq_enable(&sonde->hw, 0);
	if (sonde->counters_lent)
		sonde_keep_counters(sonde);
	else
		sonde_end_trace(sonde);
	sonde->ring_base_lo = 0;
	sonde->ring_base_hi = 0;
	sonde->ring_blocks = 0;
	sonde->open = false;
	wake_up(&sonde->unused);
	mutex_unlock(&sonde->lock);
	return 0;
}

/* UIO has checked that the mapping is no longer than the region. */
static int sonde_uio_mmap(struct uio_info *info, struct vm_area_struct *vma)
{
	struct sonde_device *sonde = info->priv;

	return dma_mmap_coherent(sonde->dev, vma, sonde->memory, sonde->address, sonde->bytes);
}

/* The watermark is a level that only draining lowers, so it is masked until user space asks. */
static irqreturn_t sonde_uio_interrupt(int irq, struct uio_info *info)
{
	struct sonde_device *sonde = info->priv;

	if (!(sonde_irq_pending(&sonde->hw) & sonde_io_read(&sonde->hw, SONDE_IRQ_ENABLE)))
		return IRQ_NONE;
	sonde_irq_enable(&sonde->hw, 0);
	/* A posted write could leave the line high after the return. */
	sonde_io_read(&sonde->hw, SONDE_IRQ_ENABLE);
	return IRQ_HANDLED;
}

static int sonde_uio_irqcontrol(struct uio_info *info, s32 on)
{
	struct sonde_device *sonde = info->priv;

	sonde_irq_enable(&sonde->hw, on ? SONDE_ON_TRACE : 0);
	return 0;
}

int sonde_uio_register(struct sonde_device *sonde)
{
	int irq = platform_get_irq_optional(to_platform_device(sonde->dev), 0);
	struct uio_info *info;

	if (irq < 0 && irq != -ENXIO)
		return irq;
	info = devm_kzalloc(sonde->dev, sizeof(*info), GFP_KERNEL);
	if (!info)
		return -ENOMEM;

	info->name = sonde->name;
	info->version = "1";
	info->priv = sonde;
	info->open = sonde_uio_open;
	info->release = sonde_uio_release;
	info->mmap = sonde_uio_mmap;
	info->mem[0].name = "region";
	info->mem[0].addr = sonde->address;
	info->mem[0].size = sonde->user_bytes;
	if (irq > 0) {
		info->irq = irq;
		info->irq_flags = IRQF_SHARED;
		info->handler = sonde_uio_interrupt;
		info->irqcontrol = sonde_uio_irqcontrol;
	}
	return sonde_add_register_files(sonde) ?: devm_uio_register_device(sonde->dev, info);
}
