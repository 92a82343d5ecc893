/* SPDX-License-Identifier: MIT */

/* The flame graph of a document's selection. A job is made on the main thread, and then run on any.
 */

#pragma once

#include "analysis/flame/weft-flame.h"
#include "document/weft-document.h"

typedef enum
{
  WEFT_FLAME_MODE_ON_CPU,
  WEFT_FLAME_MODE_OFF_CPU,
  WEFT_FLAME_MODE_DIFFERENCE,
} WeftFlameMode;

typedef struct
{
  WeftView view;
  char *search;
  WeftFlameMode mode;
  char *event;
  WeftTrace *other;
  const WeftIncident *incident; /* of the view's */
  gboolean may_prune;           /* the owner may set it before the job runs */

  /* The result: a flame graph and what it is of, or else an error */
  WeftFlame *flame;
  char *caption;
  GError *error;
} WeftFlameJob;

/* The document's trace is loaded. `event` may be NULL. A difference is against `other`, or if that
 * is NULL, of late work against normal work. */
WeftFlameJob *weft_flame_job_new (WeftDocument *document, WeftFlameMode mode, const char *event,
                                  WeftTrace *other);
void weft_flame_job_run (WeftFlameJob *self, GCancellable *cancellable);
void weft_flame_job_free (WeftFlameJob *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftFlameJob, weft_flame_job_free)
