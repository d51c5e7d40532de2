// SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0
/*
 * Stands in for a device tree, which this kernel and machine lack: makes the platform device that
 * the binding describes out of the board's PCI device.
 */
#include <linux/dma-mapping.h>
#include <linux/module.h>
#include <linux/pci.h>
#include <linux/platform_device.h>
#include <linux/property.h>
#include <linux/sizes.h>
#include <linux/uio_driver.h>

#include "board.h"

static bool generic;
module_param(generic, bool, 0);
MODULE_PARM_DESC(generic, "Make what uio_pdrv_genirq would make, which this kernel lacks");

static bool polled;
module_param(polled, bool, 0);
MODULE_PARM_DESC(polled, "Leave the interrupt out");

#define EVENT_NAME(name, counter, line, mode) name,
#define EVENT_CELLS(name, counter, line, mode) counter, line, mode,
static const char *names[] = { BOARD_FOR_EACH_EVENT(EVENT_NAME) };
static u32 cells[] = { BOARD_FOR_EACH_EVENT(EVENT_CELLS) };
module_param_array(cells, uint, NULL, 0);
MODULE_PARM_DESC(cells, "Replaces the first cells of sonde,events");

static char *first_name;
module_param(first_name, charp, 0);
MODULE_PARM_DESC(first_name, "Replaces the first of sonde,event-names");

static const struct property_entry properties[] = {
	PROPERTY_ENTRY_U32("sonde,timebase-hz", 1000000),
	PROPERTY_ENTRY_STRING_ARRAY("sonde,event-names", names),
	PROPERTY_ENTRY_U32_ARRAY("sonde,events", cells),
	{},
};

static void shim_remove_device(void *device)
{
	platform_device_unregister(device);
}

static int shim_add_device(struct pci_dev *pci)
{
	struct resource *bar = &pci->resource[BOARD_BAR_SOC];
	struct resource resources[] = {
		DEFINE_RES_MEM_NAMED(bar->start, BOARD_CONTROL_BYTES, "control"),
		DEFINE_RES_MEM_NAMED(bar->start + BOARD_SAMPLER, BOARD_SAMPLER_BYTES, "sampler0"),
		DEFINE_RES_IRQ(pci->irq),
	};
	struct platform_device_info info = {
		.parent = &pci->dev,
		.name = "sonde",
		.res = resources,
		.num_res = ARRAY_SIZE(resources) - polled,
		.dma_mask = DMA_BIT_MASK(32),
		.properties = properties,
	};
	struct platform_device *device;

	resources[0].parent = bar;
	resources[1].parent = bar;
	if (first_name)
		names[0] = first_name;
	device = platform_device_register_full(&info);
	if (IS_ERR(device))
		return PTR_ERR(device);
	return devm_add_action_or_reset(&pci->dev, shim_remove_device, device);
}

static unsigned long masked;

static int shim_irqcontrol(struct uio_info *info, s32 on)
{
	if (on && test_and_clear_bit(0, &masked))
		enable_irq(info->irq);
	else if (!on && !test_and_set_bit(0, &masked))
		disable_irq_nosync(info->irq);
	return 0;
}

static irqreturn_t shim_interrupt(int irq, struct uio_info *info)
{
	shim_irqcontrol(info, 0);
	return IRQ_HANDLED;
}

static int shim_add_generic(struct pci_dev *pci)
{
	static struct uio_info info = {
		.name = "generic",
		.version = "1",
		.handler = shim_interrupt,
		.irqcontrol = shim_irqcontrol,
		.mem[0] = { .name = "control",
			    .memtype = UIO_MEM_PHYS,
			    .size = BOARD_CONTROL_BYTES },
		.mem[1] = { .name = "region", .memtype = UIO_MEM_PHYS, .size = SZ_64K },
	};
	dma_addr_t region;

	if (!dmam_alloc_coherent(&pci->dev, info.mem[1].size, &region, GFP_KERNEL))
		return -ENOMEM;
	info.irq = pci->irq;
	info.mem[0].addr = pci_resource_start(pci, BOARD_BAR_SOC);
	info.mem[1].addr = region;
	return devm_uio_register_device(&pci->dev, &info);
}

static int shim_probe(struct pci_dev *pci, const struct pci_device_id *id)
{
	void __iomem *bench;
	int err = pcim_enable_device(pci);

	if (err)
		return err;
	pci_set_master(pci);
	bench = pcim_iomap(pci, BOARD_BAR_BENCH, 0);
	if (!bench)
		return -ENOMEM;
	writel(pci->irq, bench + BENCH_IRQ_PIN);
	return generic ? shim_add_generic(pci) : shim_add_device(pci);
}

static const struct pci_device_id shim_ids[] = {
	{ PCI_DEVICE(BOARD_PCI_VENDOR, BOARD_PCI_DEVICE) },
	{},
};

static struct pci_driver shim_driver = {
	.name = "sonde_shim",
	.id_table = shim_ids,
	.probe = shim_probe,
};
module_pci_driver(shim_driver);

MODULE_DESCRIPTION("Makes Sonde's platform device on the simulated board");
MODULE_LICENSE("GPL");
