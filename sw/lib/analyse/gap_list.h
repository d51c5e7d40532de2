// A list of gaps that stays within SONDE_LOSSES_MAX_GAPS.
#ifndef SONDE_GAP_LIST_H
#define SONDE_GAP_LIST_H

#include "../common/support.h"
#include "sonde_losses.h"

typedef VECTOR(struct sonde_gap) gap_list;

// False when memory runs out.
bool sondelib_gap_add(gap_list *list, struct sonde_gap gap);
void sondelib_gap_sort(gap_list *list);

#endif
