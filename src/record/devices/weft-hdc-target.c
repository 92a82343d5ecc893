/* SPDX-License-Identifier: MIT */

/* OpenHarmony, through hdc, with hitrace. */

#include "model/weft-domain.h"
#include "record/devices/weft-categories.h"
#include "record/devices/weft-device-plan.h"
#include "record/devices/weft-device-targets.h"

#include <glib/gi18n.h>

/* hitrace takes a buffer about so many times larger on that kernel. */
#define HONGMENG_FACTOR 4

static const WeftDeviceFault faults[] = {
  { "Not match target",
    N_ ("hdc finds no device with that key. “hdc list targets” lists those that are connected") },
  { "device unauthorized",
    N_ ("The device has not authorised this computer. Unlock it, and allow USB debugging") },
  { "channel is being established",
    N_ ("The device is still authorising this computer. Try again in a moment") },
  { "or connected", N_ ("The device is offline. Plug it in again, or run “hdc kill -r”") },
  { "Connect server failed", N_ ("hdc cannot reach its own server. Run “hdc kill -r”") },
  { "not in developermode",
    N_ ("hitrace runs only in developer mode. Turn that on in the device’s settings") },
  { "OpenRecording failed",
    N_ ("hitrace could not start, as happens while another recording runs. End that with "
        "“hdc shell hitrace --trace_finish_nodump”") },
  { NULL },
};

static const WeftDeviceClient hdc = { "hdc", NULL, "-t", "shell", faults };

static const WeftDevicePlan plan = {
  WEFT_SCRIPT_TO_GUARD ("hitrace --trace_begin \"$@\"", "error:", "hitrace --trace_finish_nodump"),
  WEFT_SCRIPT_TO_FINISH ("hitrace --trace_finish"),
  "hitrace --trace_dump && echo " WEFT_SAY_COMPLETE,
  WEFT_OUTPUT_DUMP,
};

/* hdc's own message is the same for no device as for several. */
static gboolean
check_only_device (WeftRecordJob *job, GError **error)
{
  g_autoptr (WeftDeviceLink) link =
      weft_device_link_open ((const char *const[]){ hdc.program, "list", "targets", NULL },
                             WEFT_OUTPUT_MESSAGES, NULL, error);
  guint n_devices = 0;

  if (link == NULL
      || !weft_device_link_read_all (link, weft_record_job_get_cancellable (job), error))
    return FALSE;
  if (strstr (link->messages->str, "[Empty]") != NULL)
    return weft_record_fail (error, _ ("hdc finds no device. Connect one, and turn on USB "
                                       "debugging in its developer options"));

  for (WeftText rest = weft_text_of_string (link->messages); rest.length > 0;)
    n_devices += weft_text_find (weft_text_split (&rest, '\n'), " ") == NULL;
  return n_devices <= 1
         || weft_record_fail (error, _ ("hdc finds several devices. Name one as hdc:KEY; “hdc list "
                                        "targets” lists them"));
}

static GStrv
examine (WeftRecordJob *job, gboolean *is_hongmeng, GError **error)
{
  g_autofree char *answer = NULL;

  if (weft_record_job_get_options (job)->address == NULL && !check_only_device (job, error))
    return NULL;
  if ((answer = weft_device_client_ask (&hdc, job, "uname -a; hitrace -l", error)) == NULL)
    return NULL;
  *is_hongmeng = strstr (answer, "HongMeng") != NULL;
  return weft_categories_parse (answer);
}

static char *
dup_categories (const WeftPreset *preset)
{
  GString *words = g_string_new (preset != NULL ? preset->hitrace : "");

  WEFT_FOREACH (domain, weft_domains)
    if (preset != NULL && domain->hitrace_category != NULL)
      g_string_append_printf (words, " %s", domain->hitrace_category);
  return g_string_free (words, FALSE);
}

static gboolean
record (WeftRecordJob *job, GError **error)
{
  const WeftRecordOptions *options = weft_record_job_get_options (job);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) offered = NULL, categories = NULL, arguments = NULL;
  g_autofree char *size = NULL, *wanted = dup_categories (options->preset);
  gboolean is_hongmeng;

  if ((offered = examine (job, &is_hongmeng, error)) == NULL)
    return FALSE;
  categories = weft_categories_choose (job, wanted, (const char *const *) offered, error);
  if (categories == NULL)
    return FALSE;
  if (options->stacks)
    weft_record_job_notify (job, _ ("hitrace takes no stacks or samples. The rest is recorded. For "
                                    "those, run “hiperf record” on the device, and open its file"));

  size = g_strdup_printf ("%u", weft_size_device_buffer (options, 2048, 18432, 65536)
                                    * (is_hongmeng ? HONGMENG_FACTOR : 1));
  g_strv_builder_add_many (builder, "-b", size, NULL);
  g_strv_builder_addv (builder, (const char **) categories);
  arguments = g_strv_builder_end (builder);
  return weft_device_plan_follow (&plan, &hdc, job, (const char *const *) arguments, error);
}

static GStrv
list_events (WeftRecordJob *job, GError **error)
{
  gboolean is_hongmeng;

  return examine (job, &is_hongmeng, error);
}

const WeftTarget weft_hdc_target = { record, list_events };
