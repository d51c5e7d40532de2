// SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0
/* Finds Sonde, gives it memory, and decides who has its counters. */
#include <linux/clk.h>
#include <linux/delay.h>
#include <linux/dma-mapping.h>
#include <linux/idr.h>
#include <linux/io.h>
#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/of_reserved_mem.h>
#include <linux/property.h>
#include <linux/sizes.h>

#include "sonde_linux.h"

/* A microsecond apart. perf waits for its snapshots with interrupts off. */
#define SONDE_POLLS 10000

static unsigned int memory_kib = 1024;
module_param(memory_kib, uint, 0444);
MODULE_PARM_DESC(memory_kib, "DMA memory for each device, most of which is the capture region");

static DEFINE_IDA(sonde_numbers);

/* readl() and writel() also order the accesses to coherent memory, so no barrier hook is needed. */
static u32 sonde_readl(void *context, u32 offset)
{
	struct sonde_device *sonde = context;

	return readl(sonde->registers + offset);
}

static void sonde_writel(void *context, u32 offset, u32 value)
{
	struct sonde_device *sonde = context;

	writel(value, sonde->registers + offset);
}

static void sonde_relax(void *context)
{
	udelay(1);
}

static int sonde_failed(struct sonde_device *sonde, const char *what, enum sonde_error error)
{
	dev_err(sonde->dev, "%s: %s\n", what, sonde_error_text(error));
	return -EIO;
}

static enum sonde_error sonde_start_counting(struct sonde_device *sonde)
{
	struct sonde_layout layout = {
		.address = sonde->address + sonde->user_bytes,
		.memory = sonde->memory + sonde->user_bytes,
		.bytes = sonde->bytes - sonde->user_bytes,
		.fifo_slots = 1,
		.areas = &sonde->snapshot_area,
		.area_count = 1,
	};
	enum sonde_error error;

	sonde->snapshot_area.use = SONDE_FOR_COPIES;
	sonde->snapshot_area.slots = 1;
	sonde->snapshot_area.counters = sonde->hw.parameter[SONDE_PARAM_COUNTERS];
	error = sonde_region_create(&sonde->hw, &layout);
	if (!error)
		error = sonde_fifo_open(&sonde->fifo, &sonde->hw, 0);
	if (!error)
		error = sonde_counters_start(&sonde->hw);
	return error;
}

int sonde_keep_counters(struct sonde_device *sonde)
{
	enum sonde_error error = sonde_reset(&sonde->hw);

	if (error)
		return sonde_failed(sonde, "cannot halt", error);
	sonde->counters_lent = false;

	/* A window that cannot be moved will do, if it holds the memory. */
	sonde_window_set(&sonde->hw, sonde->address, sonde->bytes);
	if (!sonde_io_in_window(&sonde->hw, sonde->address, sonde->bytes)) {
		dev_err(sonde->dev, "the window is fixed or locked: give a memory-region in it\n");
		return -ENXIO;
	}

	error = has_counters(&sonde->hw) ? sonde_start_counting(sonde) : SONDE_OK;
	return error ? sonde_failed(sonde, "cannot start the counters", error) : 0;
}

/* The DMA takes addresses from packets that user space writes, so only the window can confine it.
 */
int sonde_lend_counters(struct sonde_device *sonde)
{
	enum sonde_error error;

	if (sonde_io_read(&sonde->hw, SONDE_WINDOW_CONTROL) & SONDE_WINDOW_CONTROL_LOCK_MASK)
		return -EOPNOTSUPP;
	error = sonde_reset(&sonde->hw);
	if (error)
		return sonde_failed(sonde, "cannot halt", error);
	sonde_window_set(&sonde->hw, sonde->address, sonde->user_bytes);
	sonde->counters_lent = true;
	return 0;
}

static void sonde_release_reserved_memory(void *dev)
{
	of_reserved_mem_device_release(dev);
}

static void sonde_free_memory(void *data)
{
	struct sonde_device *sonde = data;
	enum sonde_error error = sonde_reset(&sonde->hw);

	if (error)
		sonde_failed(sonde, "cannot halt, so its memory stays allocated", error);
	else
		dma_free_coherent(sonde->dev, sonde->bytes, sonde->memory, sonde->address);
}

static int sonde_allocate_memory(struct sonde_device *sonde)
{
	u32 counters = sonde->hw.parameter[SONDE_PARAM_COUNTERS];
	u32 address_bits = sonde->hw.parameter[SONDE_PARAM_AXI_ADDR_WIDTH];
	/* A record, the table of settings, and room for the header and the FIFOs. */
	size_t perf_bytes = PAGE_ALIGN(record_bytes(counters) + 4 * counters + SZ_2K);
	struct device *dev = sonde->dev;
	int err;

	sonde->bytes = PAGE_ALIGN((size_t)memory_kib * SZ_1K);
	if (memory_kib > SZ_1M || sonde->bytes < perf_bytes + SZ_16K)
		return dev_err_probe(dev, -EINVAL, "memory_kib must be from %zu to %u\n",
				     (perf_bytes + SZ_16K) / SZ_1K, SZ_1M);
	sonde->user_bytes = sonde->bytes - perf_bytes;

	err = dma_set_mask_and_coherent(dev, DMA_BIT_MASK(address_bits));
	if (err)
		return dev_err_probe(dev, err, "no memory within %u address bits\n", address_bits);
	if (device_property_present(dev, "memory-region")) {
		err = of_reserved_mem_device_init(dev);
		if (!err)
			err = devm_add_action_or_reset(dev, sonde_release_reserved_memory, dev);
		if (err)
			return dev_err_probe(dev, err, "cannot use the memory-region\n");
	}

	sonde->memory =
		dma_alloc_coherent(dev, sonde->bytes, &sonde->address, GFP_KERNEL | __GFP_NOWARN);
	if (!sonde->memory)
		return dev_err_probe(dev, -ENOMEM, "no DMA memory for memory_kib=%u\n", memory_kib);
	return devm_add_action_or_reset(dev, sonde_free_memory, sonde);
}

static int sonde_identify(struct sonde_device *sonde, struct platform_device *pdev)
{
	const struct sonde_platform platform = {
		.context = sonde,
		.register_read = sonde_readl,
		.register_write = sonde_writel,
		.relax = sonde_relax,
		.poll_limit = SONDE_POLLS,
	};
	struct resource *control;
	enum sonde_error error;
	struct clk *clk;

	clk = devm_clk_get_optional_enabled(sonde->dev, NULL);
	if (IS_ERR(clk))
		return dev_err_probe(sonde->dev, PTR_ERR(clk), "no clock\n");
	sonde->registers = devm_platform_get_and_ioremap_resource(pdev, 0, &control);
	if (IS_ERR(sonde->registers))
		return PTR_ERR(sonde->registers);
	if (resource_size(control) < SZ_128K)
		return dev_err_probe(sonde->dev, -EINVAL, "the control port takes 128 KiB\n");

	error = sonde_init(&sonde->hw, &platform);
	if (error)
		return dev_err_probe(sonde->dev, -ENODEV, "%s\n", sonde_error_text(error));
	if (!sonde->hw.parameter[SONDE_PARAM_EXTERNAL_TIME])
		sonde->timebase_hz = clk_get_rate(clk);
	device_property_read_u32(sonde->dev, "sonde,timebase-hz", &sonde->timebase_hz);
	return 0;
}

static void sonde_free_number(void *number)
{
	ida_free(&sonde_numbers, (long)number);
}

static int sonde_take_name(struct sonde_device *sonde)
{
	long number = ida_alloc(&sonde_numbers, GFP_KERNEL);
	int err;

	if (number < 0)
		return number;
	err = devm_add_action_or_reset(sonde->dev, sonde_free_number, (void *)number);
	if (err)
		return err;
	sonde->name =
		number ? devm_kasprintf(sonde->dev, GFP_KERNEL, "sonde_%ld", number) : "sonde";
	return sonde->name ? 0 : -ENOMEM;
}

/* Neither a perf event nor a mapping of the region can be taken from its user. */
static void sonde_wait_for_users(void *data)
{
	struct sonde_device *sonde = data;

	mutex_lock(&sonde->lock);
	sonde->leaving = true;
	wait_event_cmd(sonde->unused, !sonde->perf_events && !sonde->open,
		       mutex_unlock(&sonde->lock), mutex_lock(&sonde->lock));
	mutex_unlock(&sonde->lock);
}

static int sonde_probe(struct platform_device *pdev)
{
	struct sonde_device *sonde;
	int err;

	BUILD_BUG_ON(IS_ENABLED(CONFIG_CPU_BIG_ENDIAN));

	sonde = devm_kzalloc(&pdev->dev, sizeof(*sonde), GFP_KERNEL);
	if (!sonde)
		return -ENOMEM;
	sonde->dev = &pdev->dev;
	mutex_init(&sonde->lock);
	init_waitqueue_head(&sonde->unused);
	raw_spin_lock_init(&sonde->snapshot_lock);
	platform_set_drvdata(pdev, sonde);

	err = sonde_identify(sonde, pdev);
	if (!err)
		err = sonde_take_name(sonde);
	if (!err)
		err = sonde_allocate_memory(sonde);
	if (!err)
		err = sonde_keep_counters(sonde);
	if (!err && has_counters(&sonde->hw))
		err = sonde_pmu_register(sonde);
	if (!err)
		err = sonde_uio_register(sonde);
	if (!err)
		err = devm_add_action_or_reset(sonde->dev, sonde_wait_for_users, sonde);
	return err;
}

static ssize_t counters_owner_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct sonde_device *sonde = dev_get_drvdata(dev);
	const char *owner = "none";

	mutex_lock(&sonde->lock);
	if (sonde->counters_lent)
		owner = "uio";
	else if (sonde->perf_events)
		owner = "perf";
	mutex_unlock(&sonde->lock);
	return sysfs_emit(buf, "%s\n", owner);
}

static ssize_t counters_owner_store(struct device *dev, struct device_attribute *attr,
				    const char *buf, size_t count)
{
	struct sonde_device *sonde = dev_get_drvdata(dev);
	int err = 0;

	if (!capable(CAP_SYS_RAWIO))
		return -EPERM;
	if (!sysfs_streq(buf, "uio"))
		return -EINVAL;

	mutex_lock(&sonde->lock);
	if (!sonde->open)
		err = -ENXIO;
	else if (sonde->perf_events)
		err = -EBUSY;
	else if (!sonde->counters_lent)
		err = sonde_lend_counters(sonde);
	mutex_unlock(&sonde->lock);
	return err ?: count;
}
static DEVICE_ATTR_RW(counters_owner);

static ssize_t inexact_reads_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct sonde_device *sonde = dev_get_drvdata(dev);

	return sysfs_emit(buf, "%lu\n", READ_ONCE(sonde->inexact_reads));
}
static DEVICE_ATTR_RO(inexact_reads);

static ssize_t timebase_hz_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct sonde_device *sonde = dev_get_drvdata(dev);

	return sysfs_emit(buf, "%u\n", sonde->timebase_hz);
}
static DEVICE_ATTR_RO(timebase_hz);

static struct attribute *sonde_attrs[] = {
	&dev_attr_counters_owner.attr,
	&dev_attr_inexact_reads.attr,
	&dev_attr_timebase_hz.attr,
	NULL,
};
ATTRIBUTE_GROUPS(sonde);

static const struct of_device_id sonde_of_match[] = {
	{ .compatible = "sonde,sonde" },
	{},
};
MODULE_DEVICE_TABLE(of, sonde_of_match);

static struct platform_driver sonde_driver = {
	.probe = sonde_probe,
	.driver.name = "sonde",
	.driver.of_match_table = sonde_of_match,
	.driver.dev_groups = sonde_groups,
	.driver.suppress_bind_attrs = true,
};

static int __init sonde_module_init(void)
{
	int err = sonde_pmu_init();

	if (err)
		return err;
	err = platform_driver_register(&sonde_driver);
	if (err)
		sonde_pmu_exit();
	return err;
}
module_init(sonde_module_init);

static void __exit sonde_module_exit(void)
{
	platform_driver_unregister(&sonde_driver);
	sonde_pmu_exit();
}
module_exit(sonde_module_exit);

MODULE_DESCRIPTION("Sonde's counters for perf, and its trace for user space");
MODULE_LICENSE("GPL");
