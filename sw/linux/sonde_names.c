// SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0
/* The events that the platform names, as the PMU's `events` folder. */
#include <linux/ctype.h>
#include <linux/perf_event.h>
#include <linux/property.h>

#include "sonde_linux.h"

#define SONDE_MAX_NAME 63

/* An entry of sonde,events. */
enum { CELL_COUNTER, CELL_LINE, CELL_MODE, CELLS };

bool sonde_can_count(const struct sonde_device *sonde, u32 counter, u32 line, u32 mode)
{
	return counter < sonde->hw.parameter[SONDE_PARAM_COUNTERS] &&
	       line < sonde->hw.parameter[SONDE_PARAM_EVENTS_PER_COUNTER] &&
	       mode != SONDE_MODE_OFF && is_mode(mode);
}

/* What perf's parser takes between the slashes as an event's name. */
static bool sonde_is_event_name(const char *name)
{
	static const char *const fields[] = { "counter", "line", "mode" };
	const char *c;

	for (c = name; *c; c++)
		if (!isascii(*c) || !(isalnum(*c) || *c == '_' || *c == '-'))
			return false;
	return (isalpha(*name) || *name == '_') && c - name <= SONDE_MAX_NAME &&
	       match_string(fields, ARRAY_SIZE(fields), name) < 0;
}

/* perf ignores case. */
static bool sonde_is_repeated(const char **names, int index)
{
	int i;

	for (i = 0; i < index; i++)
		if (!strcasecmp(names[i], names[index]))
			return true;
	return false;
}

static ssize_t sonde_event_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n",
			  container_of(attr, struct perf_pmu_events_attr, attr)->event_str);
}

static struct attribute *sonde_event_file(struct device *dev, const char *name, const u32 *cells)
{
	struct perf_pmu_events_attr *file = devm_kzalloc(dev, sizeof(*file), GFP_KERNEL);

	if (!file)
		return NULL;
	sysfs_attr_init(&file->attr.attr);
	file->attr.attr.name = name;
	file->attr.attr.mode = 0444;
	file->attr.show = sonde_event_show;
	file->event_str = devm_kasprintf(dev, GFP_KERNEL, "counter=%u,line=%u,mode=%u",
					 cells[CELL_COUNTER], cells[CELL_LINE], cells[CELL_MODE]);
	return file->event_str ? &file->attr.attr : NULL;
}

int sonde_read_names(struct sonde_device *sonde, struct attribute_group *events)
{
	struct device *dev = sonde->dev;
	int count = max(device_property_string_array_count(dev, "sonde,event-names"), 0);
	const char **names;
	u32 *cells;
	int i, err;

	if (max(device_property_count_u32(dev, "sonde,events"), 0) != CELLS * count)
		return dev_err_probe(dev, -EINVAL, "sonde,events needs 3 cells for each name\n");

	events->name = "events";
	events->attrs = devm_kcalloc(dev, count + 1, sizeof(*events->attrs), GFP_KERNEL);
	names = devm_kcalloc(dev, count, sizeof(*names), GFP_KERNEL);
	cells = devm_kcalloc(dev, count, CELLS * sizeof(*cells), GFP_KERNEL);
	if (!events->attrs || !names || !cells)
		return -ENOMEM;
	if (!count)
		return 0;

	err = device_property_read_string_array(dev, "sonde,event-names", names, count);
	if (err >= 0)
		err = device_property_read_u32_array(dev, "sonde,events", cells, CELLS * count);
	if (err)
		return err;

	for (i = 0; i < count; i++, cells += CELLS) {
		if (!sonde_is_event_name(names[i]) || sonde_is_repeated(names, i))
			return dev_err_probe(dev, -EINVAL,
					     "event name \"%*pE\" is repeated or unfit for perf\n",
					     (int)strlen(names[i]), names[i]);
		if (!sonde_can_count(sonde, cells[CELL_COUNTER], cells[CELL_LINE],
				     cells[CELL_MODE]))
			return dev_err_probe(dev, -EINVAL,
					     "event \"%s\": no such counter, line or mode\n",
					     names[i]);
		events->attrs[i] = sonde_event_file(dev, names[i], cells);
		if (!events->attrs[i])
			return -ENOMEM;
	}
	return 0;
}
