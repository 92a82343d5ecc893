/* SPDX-License-Identifier: MIT */

/* A profiler's samples, from perf, Perfetto, DTrace or Weft's own recorder. */

#include "domains/samples/weft-samples.h"
#include "export/weft-conversion-private.h"
#include "export/weft-folded.h"
#include "model/weft-sample.h"

#include <glib/gi18n.h>

static gboolean
write_folded (WeftOutput *out, GError **error)
{
  g_autoptr (WeftFlame) flame =
      weft_flame_new (&(WeftFlameSource){ out->conversion->trace, out->filter }, NULL,
                      WEFT_FLAME_ON_CPU, NULL, out->conversion->cancellable, error);

  if (flame == NULL)
    return FALSE;
  weft_flame_write_folded (flame, out->file);
  return weft_output_advance (out, out->range.end, error);
}

static const char *
get_unsupported_reason (const WeftTrace *trace)
{
  return weft_trace_count_samples (trace) == 0 ? _ (WEFT_NO_SAMPLES_MESSAGE) : NULL;
}

static const WeftExportFormat folded_format = {
  "folded",
  ".folded",
  N_ ("Folded Stacks"),
  N_ ("CPU samples, for other flame graph tools"),
  write_folded,
  .get_unsupported_reason = get_unsupported_reason,
  .holds_samples = TRUE,
};

const WeftDomain weft_samples_domain = {
  .decoders = WEFT_LIST (WeftDecoder, &weft_sample_decoder),
  .tables = WEFT_LIST (WeftTable, &weft_samples_table),
  .export_formats = WEFT_LIST (WeftExportFormat, &folded_format),
};
