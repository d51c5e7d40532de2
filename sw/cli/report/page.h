// The page that the sections of the HTML report write to.
#ifndef SONDE_PAGE_H
#define SONDE_PAGE_H

#include "plot.h"

struct page {
    const struct job *job;
    struct output *out;
    struct axis axis;
};

static inline void section_begin(const struct page *page, const char *title, const char *remark) {
    put_format(page->out, "<section><h2>%s <span>%s</span></h2>\n", title, remark);
}

static inline void section_end(const struct page *page, bool with_axis) {
    if (with_axis)
        plot_axis(page->out, &page->axis);
    put_text(page->out, "</section>\n");
}

#endif
