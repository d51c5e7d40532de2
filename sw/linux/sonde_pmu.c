// SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0
/*
 * The counters as an uncore PMU.
 *
 * Counters run freely and are never written, so an event's count is a sum of differences, and
 * events with the same setting share a counter. perf brackets its calls for a group, and for a
 * whole change of schedule, with pmu_disable and pmu_enable or with a transaction. All calls of
 * such a batch use one snapshot, and the events that it starts get a second at its end.
 */
#include <linux/bitfield.h>
#include <linux/cpuhotplug.h>
#include <linux/module.h>
#include <linux/perf_event.h>

#include "sonde_linux.h"

#define SONDE_SNAPSHOT_TRIES 2

struct sonde_counter_use {
	u32 config; /* of its events */
	unsigned int events;
};

struct sonde_pmu {
	struct pmu pmu;
	struct sonde_device *sonde;
	struct attribute_group events;
	const struct attribute_group *groups[4];
	struct hlist_node hotplug;
	unsigned int cpu;

	/* The rest is used on that CPU only, with interrupts off. */
	struct sonde_counter_use *use;
	u64 batch;
	unsigned int depth; /* of the brackets around this batch */
	struct list_head starting;

	struct sonde_transfer copy; /* of all counters up to the highest that was ever used */
	struct sonde_packet packet;
	bool has_snapshot;
	u64 *values;
};

#define to_sonde_pmu(p) container_of(p, struct sonde_pmu, pmu)

static enum cpuhp_state sonde_hotplug_state;

static enum sonde_error sonde_copy_counters(struct sonde_pmu *pmu)
{
	struct sonde_device *sonde = pmu->sonde;
	u16 number = sonde->fifo.submitted;
	struct sonde_snapshot snapshot;
	enum sonde_error error;

	error = sonde_inject(&sonde->fifo, &pmu->packet);
	if (!error)
		error = sonde_fifo_wait(&sonde->fifo);
	if (!error)
		error = sonde_snapshot_read(&sonde->hw, pmu->copy.address, &snapshot, pmu->values,
					    pmu->copy.count);
	/* Memory that is not as coherent as the platform says would show an earlier record. */
	if (!error && snapshot.sequence != number)
		error = SONDE_ERROR_NO_RECORD;
	return error;
}

/* The latch is shared with the trace, whose errors are user space's to find. */
static void sonde_clear_dma_error(const struct sonde *hw)
{
	u32 origin = FIELD_GET(SONDE_BUS_ERROR_ORIGIN_MASK, sonde_io_read(hw, SONDE_BUS_ERROR));

	if (origin == SONDE_BUS_DMA_READ || origin == SONDE_BUS_DMA_WRITE)
		sonde_io_write(hw, SONDE_BUS_ERROR, SONDE_BUS_ERROR_VALID_MASK);
}

/* If the DMA fails, the registers still give each counter's value, though not of one cycle. */
static void sonde_take_snapshot(struct sonde_pmu *pmu)
{
	struct sonde_device *sonde = pmu->sonde;
	enum sonde_error error;
	unsigned long flags;
	unsigned int i;

	raw_spin_lock_irqsave(&sonde->snapshot_lock, flags);
	for (i = 0; i < SONDE_SNAPSHOT_TRIES; i++) {
		error = sonde_copy_counters(pmu);
		if (!error)
			break;
		sonde_clear_dma_error(&sonde->hw);
	}
	raw_spin_unlock_irqrestore(&sonde->snapshot_lock, flags);
	pmu->has_snapshot = true;
	if (!error)
		return;

	WRITE_ONCE(sonde->inexact_reads, sonde->inexact_reads + 1);
	if (sonde->inexact_reads == 1)
		dev_notice(sonde->dev, "no snapshot (%s): a group is read counter by counter\n",
			   sonde_error_text(error));
	for (i = 0; i < pmu->copy.count; i++)
		if (pmu->use[i].events)
			sonde_counter_read(&sonde->hw, i, &pmu->values[i]);
}

static void sonde_batch_begin(struct pmu *base)
{
	to_sonde_pmu(base)->depth++;
}

static void sonde_batch_end(struct pmu *base)
{
	struct sonde_pmu *pmu = to_sonde_pmu(base);
	struct perf_event *event, *next;

	if (--pmu->depth)
		return;

	list_for_each_entry(event, &pmu->starting, active_entry)
		sonde_counter_configure(&pmu->sonde->hw, event->hw.idx,
					FIELD_GET(SONDE_EVENT_LINE, event->hw.config),
					FIELD_GET(SONDE_EVENT_MODE, event->hw.config));
	if (!list_empty(&pmu->starting))
		sonde_take_snapshot(pmu);
	list_for_each_entry_safe(event, next, &pmu->starting, active_entry) {
		local64_set(&event->hw.prev_count, pmu->values[event->hw.idx]);
		list_del_init(&event->active_entry);
	}
	pmu->has_snapshot = false;
	pmu->batch++;
}

static void sonde_start_txn(struct pmu *base, unsigned int flags)
{
	sonde_batch_begin(base);
}

static int sonde_commit_txn(struct pmu *base)
{
	sonde_batch_end(base);
	return 0;
}

static bool sonde_event_is_counting(struct perf_event *event)
{
	return !(event->hw.state & PERF_HES_STOPPED) && list_empty(&event->active_entry);
}

static void sonde_event_read(struct perf_event *event)
{
	struct sonde_pmu *pmu = to_sonde_pmu(event->pmu);
	u64 now;

	if (!sonde_event_is_counting(event))
		return;

	sonde_batch_begin(event->pmu);
	if (!pmu->has_snapshot)
		sonde_take_snapshot(pmu);
	now = pmu->values[event->hw.idx];
	local64_add(now - local64_xchg(&event->hw.prev_count, now), &event->count);
	event->hw.last_tag = pmu->batch;
	sonde_batch_end(event->pmu);
}

static void sonde_event_start(struct perf_event *event, int flags)
{
	struct sonde_pmu *pmu = to_sonde_pmu(event->pmu);

	sonde_batch_begin(event->pmu);
	event->hw.state = 0;
	/*
	 * perf takes all events off and puts them back whenever one comes. Those go on from the
	 * snapshot that stopped them, and so miss nothing.
	 */
	if (event->hw.last_tag != pmu->batch)
		list_add_tail(&event->active_entry, &pmu->starting);
	sonde_batch_end(event->pmu);
}

static void sonde_event_stop(struct perf_event *event, int flags)
{
	sonde_event_read(event);
	list_del_init(&event->active_entry);
	event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
}

static int sonde_event_add(struct perf_event *event, int flags)
{
	struct sonde_pmu *pmu = to_sonde_pmu(event->pmu);
	struct sonde_counter_use *use = &pmu->use[event->hw.idx];

	if (use->events && use->config != event->hw.config)
		return -EAGAIN;
	use->config = event->hw.config;
	use->events++;

	if (event->hw.idx >= pmu->copy.count) {
		pmu->copy.count = event->hw.idx + 1;
		sonde_prepare_copy(&pmu->sonde->hw, &pmu->copy, &pmu->packet);
	}

	event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
	if (flags & PERF_EF_START)
		sonde_event_start(event, flags);
	return 0;
}

static void sonde_event_del(struct perf_event *event, int flags)
{
	sonde_event_stop(event, PERF_EF_UPDATE);
	to_sonde_pmu(event->pmu)->use[event->hw.idx].events--;
}

static bool sonde_can_join(struct perf_event *event, struct perf_event *member)
{
	if (member->pmu != event->pmu)
		return is_software_event(member);
	return member->hw.idx != event->hw.idx || member->hw.config == event->hw.config;
}

static bool sonde_group_fits(struct perf_event *event)
{
	struct perf_event *leader = event->group_leader, *sibling;

	if (event == leader)
		return true;
	for_each_sibling_event(sibling, leader)
		if (!sonde_can_join(event, sibling))
			return false;
	return sonde_can_join(event, leader);
}

static void sonde_event_destroy(struct perf_event *event)
{
	struct sonde_device *sonde = to_sonde_pmu(event->pmu)->sonde;

	mutex_lock(&sonde->lock);
	sonde->perf_events--;
	wake_up(&sonde->unused);
	mutex_unlock(&sonde->lock);
}

static int sonde_event_init(struct perf_event *event)
{
	struct sonde_pmu *pmu = to_sonde_pmu(event->pmu);
	struct sonde_device *sonde = pmu->sonde;
	u64 config = event->attr.config;
	int err = 0;

	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (is_sampling_event(event) || event->attach_state & PERF_ATTACH_TASK || event->cpu < 0)
		return -EINVAL;
	if (config & ~(u64)(SONDE_EVENT_COUNTER | SONDE_EVENT_LINE | SONDE_EVENT_MODE))
		return -EINVAL;

	if (!(config & SONDE_EVENT_MODE))
		config |= FIELD_PREP(SONDE_EVENT_MODE, SONDE_MODE_SUM);
	event->hw.config = config;
	event->hw.idx = FIELD_GET(SONDE_EVENT_COUNTER, config);
	event->hw.last_tag = U64_MAX;
	if (!sonde_can_count(sonde, event->hw.idx, FIELD_GET(SONDE_EVENT_LINE, config),
			     FIELD_GET(SONDE_EVENT_MODE, config)) ||
	    !sonde_group_fits(event))
		return -EINVAL;
	event->cpu = pmu->cpu;

	mutex_lock(&sonde->lock);
	if (sonde->leaving) {
		err = -ENODEV;
	} else if (sonde->counters_lent) {
		err = -EBUSY;
	} else {
		sonde->perf_events++;
		event->destroy = sonde_event_destroy;
	}
	mutex_unlock(&sonde->lock);
	return err;
}

PMU_FORMAT_ATTR(counter, "config:0-15");
PMU_FORMAT_ATTR(mode, "config:16-18");
PMU_FORMAT_ATTR(line, "config:20-23");

static struct attribute *sonde_format_attrs[] = {
	&format_attr_counter.attr,
	&format_attr_line.attr,
	&format_attr_mode.attr,
	NULL,
};

static const struct attribute_group sonde_format_group = {
	.name = "format",
	.attrs = sonde_format_attrs,
};

static ssize_t cpumask_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct sonde_pmu *pmu = to_sonde_pmu(dev_get_drvdata(dev));

	return cpumap_print_to_pagebuf(true, buf, cpumask_of(pmu->cpu));
}
static DEVICE_ATTR_RO(cpumask);

static struct attribute *sonde_cpumask_attrs[] = {
	&dev_attr_cpumask.attr,
	NULL,
};

static const struct attribute_group sonde_cpumask_group = {
	.attrs = sonde_cpumask_attrs,
};

static int sonde_cpu_offline(unsigned int cpu, struct hlist_node *node)
{
	struct sonde_pmu *pmu = hlist_entry(node, struct sonde_pmu, hotplug);
	unsigned int target = cpumask_any_but(cpu_online_mask, cpu);

	if (cpu == pmu->cpu && target < nr_cpu_ids) {
		perf_pmu_migrate_context(&pmu->pmu, cpu, target);
		pmu->cpu = target;
	}
	return 0;
}

static void sonde_pmu_unregister(void *data)
{
	struct sonde_pmu *pmu = data;

	cpuhp_state_remove_instance_nocalls(sonde_hotplug_state, &pmu->hotplug);
	perf_pmu_unregister(&pmu->pmu);
}

int sonde_pmu_register(struct sonde_device *sonde)
{
	u32 counters = sonde->hw.parameter[SONDE_PARAM_COUNTERS];
	struct device *dev = sonde->dev;
	struct sonde_pmu *pmu;
	int err;

	pmu = devm_kzalloc(dev, sizeof(*pmu), GFP_KERNEL);
	if (!pmu)
		return -ENOMEM;
	pmu->use = devm_kcalloc(dev, counters, sizeof(*pmu->use), GFP_KERNEL);
	pmu->values = devm_kcalloc(dev, counters, sizeof(*pmu->values), GFP_KERNEL);
	if (!pmu->use || !pmu->values)
		return -ENOMEM;
	err = sonde_read_names(sonde, &pmu->events);
	if (err)
		return err;

	pmu->sonde = sonde;
	pmu->copy.address = sonde->snapshot_area.address;
	INIT_LIST_HEAD(&pmu->starting);
	pmu->groups[0] = &sonde_cpumask_group;
	pmu->groups[1] = &sonde_format_group;
	pmu->groups[2] = &pmu->events;
	pmu->pmu = (struct pmu){
		.module = THIS_MODULE,
		.attr_groups = pmu->groups,
		.capabilities = PERF_PMU_CAP_NO_EXCLUDE,
		.task_ctx_nr = perf_invalid_context,
		.event_init = sonde_event_init,
		.add = sonde_event_add,
		.del = sonde_event_del,
		.start = sonde_event_start,
		.stop = sonde_event_stop,
		.read = sonde_event_read,
		.pmu_disable = sonde_batch_begin,
		.pmu_enable = sonde_batch_end,
		.start_txn = sonde_start_txn,
		.commit_txn = sonde_commit_txn,
		.cancel_txn = sonde_batch_end,
	};

	pmu->cpu = raw_smp_processor_id();
	err = cpuhp_state_add_instance_nocalls(sonde_hotplug_state, &pmu->hotplug);
	if (err)
		return err;
	err = perf_pmu_register(&pmu->pmu, sonde->name, -1);
	if (err) {
		cpuhp_state_remove_instance_nocalls(sonde_hotplug_state, &pmu->hotplug);
		return err;
	}
	return devm_add_action_or_reset(dev, sonde_pmu_unregister, pmu);
}

int sonde_pmu_init(void)
{
	int state = cpuhp_setup_state_multi(CPUHP_AP_ONLINE_DYN, "perf/sonde:online", NULL,
					    sonde_cpu_offline);

	if (state < 0)
		return state;
	sonde_hotplug_state = state;
	return 0;
}

void sonde_pmu_exit(void)
{
	cpuhp_remove_multi_state(sonde_hotplug_state);
}
