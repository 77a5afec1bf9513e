// Puts a trial's arrays in memory, between guard zones and behind views, and reads them back.
#ifndef CONFORM_STORE_H
#define CONFORM_STORE_H

#include "trial.h"

// Uploads the array and sets its range. Memory from before a trial_rewind is used again.
void array_place(trial *t, array *placed);

// Fills `seen` and checks the guard zones. False if there is nothing to compare.
bool array_fetch(trial *t, array *fetched);

void array_release(trial *t, array *released);

bool can_zip(const impel_type *type);

typedef struct array_label {
    char text[160];
} array_label;

array_label array_describe(const trial *t, const array *of);

#endif
