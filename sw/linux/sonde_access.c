// SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0
/*
 * The files in registers/, through which user space reaches Sonde and its adapters.
 *
 * No page of registers can be mapped instead. The first holds the window, and the trace's holds
 * the address of its ring, which could name perf's pages: those must be in the window too.
 */
#include <linux/bitfield.h>
#include <linux/capability.h>
#include <linux/io.h>
#include <linux/sizes.h>

#include "sonde_linux.h"

struct sonde_register_file {
	struct bin_attribute attr;
	struct sonde_device *sonde;
	void __iomem *adapter; /* or NULL for the control port */
};

/* Whether the offset is one of the `mapped` words in any of `count` groups of registers. */
static bool sonde_is_among(u32 offset, u32 first, u32 stride, u32 count, u32 mapped)
{
	u32 word = (offset - first) % stride / 4;

	return offset >= first && (offset - first) / stride < count && word < 32 &&
	       mapped & BIT(word);
}

static bool sonde_is_shared_register(const struct sonde *hw, u32 offset)
{
	return sonde_is_among(offset, SONDE_ID, SZ_4K, 1, SONDE_SHARED_MAPPED) ||
	       sonde_is_among(offset, SONDE_PARAMETER, 4, SONDE_PARAMS, 1);
}

static bool sonde_is_trace_register(const struct sonde *hw, u32 offset)
{
	return sonde_is_among(offset, SONDE_TRACE_COMMAND, SZ_4K, has_trace(hw),
			      SONDE_TRACE_MAPPED) ||
	       sonde_is_among(offset, SONDE_TRACE_TOTAL, SONDE_TRACE_TOTAL_STRIDE,
			      hw->parameter[SONDE_PARAM_TRACE_SOURCES], U32_MAX);
}

static bool sonde_is_counting_register(const struct sonde *hw, u32 offset)
{
	return sonde_is_among(offset, SONDE_COUNTER_CONTROL, SZ_4K, has_counters(hw),
			      SONDE_BANK_MAPPED) ||
	       sonde_is_among(offset, SONDE_COUNTER, SONDE_COUNTER_STRIDE,
			      hw->parameter[SONDE_PARAM_COUNTERS], SONDE_COUNTER_MAPPED) ||
	       sonde_is_among(offset, SONDE_FIFO, SONDE_FIFO_STRIDE, fifo_count(hw),
			      SONDE_FIFO_MAPPED) ||
	       (offset / SONDE_FIFO_STRIDE - SONDE_FIFO / SONDE_FIFO_STRIDE < fifo_count(hw) &&
		sonde_is_among(offset % SONDE_FIFO_STRIDE, SONDE_FIFO_CODE, 4,
			       SONDE_FIFO_CODE_ELEMENTS, 1));
}

/* An unmapped address would be a bus error in the kernel. */
static int sonde_check_offset(struct sonde_device *sonde, u32 offset)
{
	const struct sonde *hw = &sonde->hw;

	if (sonde_is_counting_register(hw, offset))
		return sonde->counters_lent ? 0 : -EPERM;
	return sonde_is_shared_register(hw, offset) || sonde_is_trace_register(hw, offset)
		       ? 0
		       : -EFAULT;
}

/*
 * The ring takes three writes, and may lie anywhere between them. Sonde gets it only when it lies
 * in the region, and has no ring until then. The final report goes into the block before it.
 */
static int sonde_set_ring(struct sonde_device *sonde, u32 *setting, u32 value)
{
	u64 offset, base;
	bool fits;

	if (trace_is_busy(&sonde->hw))
		return -EBUSY;
	*setting = value;
	base = join_words(sonde->ring_base_lo & SONDE_TRACE_BASE_LO_PAGE_MASK, sonde->ring_base_hi);
	offset = base - sonde->address;
	fits = offset >= SONDE_BLOCK_BYTES && offset <= sonde->user_bytes &&
	       blocks_to_bytes(sonde->ring_blocks) <= sonde->user_bytes - offset;

	sonde_io_write(&sonde->hw, SONDE_TRACE_BLOCKS, fits ? sonde->ring_blocks : 0);
	sonde_io_write_pair(&sonde->hw, SONDE_TRACE_BASE_LO, fits ? base : 0);
	return 0;
}

/* These two decide the checksum of perf's snapshots as well. */
static void sonde_set_run(struct sonde_device *sonde, u32 offset, u32 value)
{
	struct sonde *hw = &sonde->hw;
	unsigned long flags;

	raw_spin_lock_irqsave(&sonde->snapshot_lock, flags);
	sonde_io_write(hw, offset, value);
	hw->region.run_id = sonde_io_read(hw, SONDE_RUN_ID);
	sonde->fifo.run_id = hw->region.run_id;
	if (hw->features & SONDE_FEATURES_FORMAT_2_MASK)
		hw->region.format =
			FIELD_GET(SONDE_FORMAT_VERSION_MASK, sonde_io_read(hw, SONDE_FORMAT));
	raw_spin_unlock_irqrestore(&sonde->snapshot_lock, flags);
}

static int sonde_write_control(struct sonde_device *sonde, u32 offset, u32 value)
{
	switch (offset) {
	case SONDE_RUN_ID:
	case SONDE_FORMAT:
		sonde_set_run(sonde, offset, value);
		return 0;
	case SONDE_TRACE_BASE_LO:
		return sonde_set_ring(sonde, &sonde->ring_base_lo, value);
	case SONDE_TRACE_BASE_HI:
		return sonde_set_ring(sonde, &sonde->ring_base_hi, value);
	case SONDE_TRACE_BLOCKS:
		return sonde_set_ring(sonde, &sonde->ring_blocks, value);
	case SONDE_TRACE_COMMAND:
		if (value & SONDE_TRACE_COMMAND_START_MASK &&
		    !sonde_io_read(&sonde->hw, SONDE_TRACE_BLOCKS))
			return -ERANGE;
		break;
	case SONDE_BUS_ERROR:
		break;
	default:
		if (sonde_is_shared_register(&sonde->hw, offset))
			return -EPERM;
	}
	sonde_io_write(&sonde->hw, offset, value);
	return 0;
}

static int sonde_access_locked(struct sonde_register_file *file, u32 offset, u32 *word, bool write)
{
	struct sonde_device *sonde = file->sonde;
	int err;

	if (!sonde->open)
		return -ENXIO;
	if (file->adapter) {
		if (write)
			writel(*word, file->adapter + offset);
		else
			*word = readl(file->adapter + offset);
		return 0;
	}

	err = sonde_check_offset(sonde, offset);
	if (err)
		return err;
	if (write)
		return sonde_write_control(sonde, offset, *word);
	*word = sonde_io_read(&sonde->hw, offset);
	return 0;
}

/* sysfs has checked the offset against the file's size. */
static ssize_t sonde_access(struct sonde_register_file *file, char *buf, loff_t offset,
			    size_t count, bool write)
{
	int err;

	if (!capable(CAP_SYS_RAWIO))
		return -EPERM;
	if (count != sizeof(u32) || !IS_ALIGNED(offset, sizeof(u32)))
		return -EINVAL;

	mutex_lock(&file->sonde->lock);
	err = sonde_access_locked(file, offset, (u32 *)buf, write);
	mutex_unlock(&file->sonde->lock);
	return err ?: count;
}

static ssize_t sonde_file_read(struct file *filp, struct kobject *kobj, struct bin_attribute *attr,
			       char *buf, loff_t offset, size_t count)
{
	return sonde_access(attr->private, buf, offset, count, false);
}

static ssize_t sonde_file_write(struct file *filp, struct kobject *kobj, struct bin_attribute *attr,
				char *buf, loff_t offset, size_t count)
{
	return sonde_access(attr->private, buf, offset, count, true);
}

/* The first resource is the control port. Each further one is an adapter, which has no DMA. */
int sonde_add_register_files(struct sonde_device *sonde)
{
	struct platform_device *pdev = to_platform_device(sonde->dev);
	struct device *dev = sonde->dev;
	struct attribute_group *group;
	struct resource *resource;
	unsigned int i;

	group = devm_kzalloc(dev, sizeof(*group), GFP_KERNEL);
	if (!group)
		return -ENOMEM;
	group->name = "registers";
	group->bin_attrs =
		devm_kcalloc(dev, pdev->num_resources + 1, sizeof(*group->bin_attrs), GFP_KERNEL);
	if (!group->bin_attrs)
		return -ENOMEM;

	for (i = 0; (resource = platform_get_resource(pdev, IORESOURCE_MEM, i)); i++) {
		struct sonde_register_file *file = devm_kzalloc(dev, sizeof(*file), GFP_KERNEL);

		if (!file)
			return -ENOMEM;
		file->sonde = sonde;
		file->adapter = i ? devm_ioremap_resource(dev, resource) : NULL;
		if (IS_ERR(file->adapter))
			return PTR_ERR(file->adapter);

		sysfs_bin_attr_init(&file->attr);
		file->attr.attr.name = i ? resource->name : "control";
		file->attr.attr.mode = 0600;
		file->attr.size = resource_size(resource);
		file->attr.private = file;
		file->attr.read = sonde_file_read;
		file->attr.write = sonde_file_write;
		group->bin_attrs[i] = &file->attr;
	}
	return devm_device_add_group(dev, group);
}
