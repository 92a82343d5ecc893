/* SPDX-License-Identifier: MIT */

/* Android, through adb: with Perfetto where it runs, and else with atrace. */

#include "record/devices/weft-categories.h"
#include "record/devices/weft-device-plan.h"
#include "record/devices/weft-device-targets.h"
#include "record/devices/weft-perfetto-config.h"

#include <glib/gi18n.h>

/* API levels. From the first, atrace streams, and adb passes on input and keeps errors apart. From
 * the second, Perfetto takes a config as text. */
#define ANDROID_7 24
#define ANDROID_10 29

#define IN_TRACEFS(name) "/sys/kernel/tracing/" name " /sys/kernel/debug/tracing/" name
#define CLONE "--clone-by-name"

static const WeftDeviceFault faults[] = {
  { "no devices/emulators found",
    N_ ("adb finds no device. Connect one, and turn on USB debugging in its developer options") },
  { "more than one device",
    N_ ("adb finds several devices. Name one as adb:SERIAL; “adb devices” lists them") },
  { "' not found",
    N_ ("adb finds no device with that serial. “adb devices” lists those that are connected") },
  { "device unauthorized",
    N_ ("The device has not authorised this computer. Unlock it, and allow USB debugging") },
  { "device still authorizing",
    N_ ("The device is still authorising this computer. Try again in a moment") },
  { "device offline",
    N_ ("The device is offline. Plug it in again, or run “adb reconnect offline”") },
  { "insufficient permissions for device",
    N_ ("You may not use the device’s USB port. Install the udev rules for Android, join the "
        "group that they name, and plug it in again") },
  { NULL },
};

static const WeftDeviceClient adb = { "adb", NULL, "-s", "shell", faults };

/* The arguments are the session's name and the config. SELinux lets Perfetto's service write only
 * in this folder. The file loses its name as soon as it is open, and is sent as it grows. To
 * SELinux "kill -0" is a right of its own, which the shell may lack. */
static const char perfetto_script[] =
    "file=/data/misc/perfetto-traces/$1; "
    "trap 'kill $tool $watcher 2>/dev/null; rm -f \"$file\"' EXIT; trap exit HUP PIPE TERM; "
    "echo \"$2\" | perfetto --txt -c - -o \"$file\" >&2 & tool=$!; "
    "until [ -e \"$file\" ]; do [ -d /proc/$tool ] || exit; sleep 0.1; done; "
    "exec 3<\"$file\"; rm \"$file\"; "
    "tries=50; while sleep 0.1; [ -d /proc/$tool ] || exit; [ $((tries -= 1)) -gt 0 ]; do "
    "grep -qs 1 " IN_TRACEFS (
        "tracing_on") " && break; done; "
                      "echo " WEFT_SAY_STARTED " $$ >&2; " WEFT_SCRIPT_TO_WATCH_INPUT
                      "while [ -d /proc/$tool ]; do cat <&3 || exit; sleep 0.2; done; "
                      "cat <&3 && wait $tool && echo " WEFT_SAY_COMPLETE " >&2; tool=";

static const WeftDevicePlan streamed_atrace = {
  "trap 'kill $tool $watcher 2>/dev/null' EXIT; trap exit HUP PIPE TERM; "
  "atrace --stream \"$@\" & tool=$!; " WEFT_SCRIPT_TO_WATCH_INPUT
  "wait $tool; tool=; echo " WEFT_SAY_COMPLETE " >&2",
  .output = WEFT_OUTPUT_LINES,
  .tells_each_loss = TRUE,
};

/* An old atrace sets everything up anew on each call, so each has all the arguments. */
static const WeftDevicePlan buffered_atrace = {
  WEFT_SCRIPT_TO_GUARD ("atrace --async_start \"$@\"", "unable to start", "atrace --async_stop"),
  WEFT_SCRIPT_TO_FINISH ("atrace --async_stop \"$@\""),
  "atrace --async_dump \"$@\" && echo " WEFT_SAY_COMPLETE,
  WEFT_OUTPUT_DUMP,
};

typedef struct
{
  gint64 sdk;
  gboolean has_perfetto, can_clone, is_debug_build;
  GStrv offered;
} Phone;

static void
phone_clear (Phone *self)
{
  g_strfreev (self->offered);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Phone, phone_clear)

static gboolean
examine (WeftRecordJob *job, Phone *phone, GError **error)
{
  g_autoptr (GStrvBuilder) offered = g_strv_builder_new ();
  g_auto (GStrv) all = NULL;
  g_autofree char *answer = weft_device_client_ask (
      &adb, job,
      "echo \"sdk=$(getprop ro.build.version.sdk)\"; echo \"traced=$(getprop init.svc.traced)\"; "
      "echo \"debuggable=$(getprop ro.debuggable)\"; "
      "perfetto --help 2>&1 | grep -e " CLONE "; "
      "for file in " IN_TRACEFS ("available_events") "; do cat $file 2>/dev/null && break; done; "
                                                     "atrace --list_categories",
      error);

  if (answer == NULL)
    return FALSE;
  phone->sdk = weft_text_number_after (weft_text_of (answer), "sdk=");
  phone->has_perfetto = phone->sdk >= ANDROID_10 && strstr (answer, "traced=running") != NULL;
  phone->can_clone = strstr (answer, CLONE) != NULL;
  phone->is_debug_build = strstr (answer, "debuggable=1") != NULL;

  all = weft_categories_parse (answer);
  for (char **name = all; *name != NULL; name++)
    if (phone->has_perfetto || !weft_category_is_event (*name))
      g_strv_builder_add (offered, *name);
  phone->offered = g_strv_builder_end (offered);
  return TRUE;
}

static gboolean
record_with_perfetto (WeftRecordJob *job, const Phone *phone, GStrv categories, GError **error)
{
  const WeftRecordOptions *options = weft_record_job_get_options (job);
  g_autofree char *session = g_strdup_printf ("weft-%08x", g_random_int ());
  g_autofree char *config = weft_dup_perfetto_config (options, (const char *const *) categories,
                                                      phone->sdk, phone->is_debug_build, session);
  WeftDevicePlan plan = { perfetto_script, .output = WEFT_OUTPUT_BYTES };

  if (phone->can_clone)
    plan.save = "perfetto " CLONE " \"$1\" -o - && echo " WEFT_SAY_COMPLETE " >&2";
  else if (options->ring > 0)
    weft_record_job_notify (job, _ ("This device’s Perfetto cannot copy its ring. Each save stops "
                                    "the tracing, and starts it again with an empty ring"));
  return weft_device_plan_follow (&plan, &adb, job, (const char *const[]){ session, config, NULL },
                                  error);
}

static gboolean
record_with_atrace (WeftRecordJob *job, const Phone *phone, GStrv categories, GError **error)
{
  const WeftRecordOptions *options = weft_record_job_get_options (job);
  g_autofree char *size_per_cpu =
      g_strdup_printf ("%u", weft_size_device_buffer (options, 1024, 4096, 16384));
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) arguments = NULL;

  if (phone->sdk >= ANDROID_10)
    weft_record_job_notify (
        job, _ ("Perfetto is turned off on this device, so atrace records, without logs or power. "
                "To turn it on, run “adb shell setprop persist.traced.enable 1”"));
  else
    weft_record_job_notify (
        job, _ ("This device is older than Android 10, so atrace records, without logs or power"));

  g_strv_builder_add_many (builder, "-c", "-b", size_per_cpu, "-a", "*", NULL);
  g_strv_builder_addv (builder, (const char **) categories);
  arguments = g_strv_builder_end (builder);
  return weft_device_plan_follow (phone->sdk >= ANDROID_7 && options->ring == 0 ? &streamed_atrace
                                                                                : &buffered_atrace,
                                  &adb, job, (const char *const *) arguments, error);
}

static void
tell_limits_of_stacks (WeftRecordJob *job, const Phone *phone)
{
  if (!phone->has_perfetto || phone->sdk < WEFT_ANDROID_11)
    {
      weft_record_job_notify (
          job,
          _ ("Stacks and samples need Perfetto, and Android 11 or later. The rest is recorded"));
      return;
    }

  if (phone->sdk < WEFT_ANDROID_12)
    weft_record_job_notify (job, _ ("Android 11 takes CPU samples, but no stacks at sleeps and "
                                    "wake-ups, and none of the kernel"));
  if (!phone->is_debug_build)
    weft_record_job_notify (
        job, _ ("This is no debug build of Android, so only apps that are profileable or "
                "debuggable get stacks, and those lack the kernel’s part"));
}

static gboolean
record (WeftRecordJob *job, GError **error)
{
  const WeftPreset *preset = weft_record_job_get_options (job)->preset;
  g_auto (GStrv) categories = NULL;
  g_auto (Phone) phone = { 0 };

  if (!examine (job, &phone, error))
    return FALSE;
  categories = weft_categories_choose (job, preset != NULL ? preset->atrace : "",
                                       (const char *const *) phone.offered, error);
  if (categories == NULL)
    return FALSE;
  if (weft_record_job_get_options (job)->stacks)
    tell_limits_of_stacks (job, &phone);
  return phone.has_perfetto ? record_with_perfetto (job, &phone, categories, error)
                            : record_with_atrace (job, &phone, categories, error);
}

static GStrv
list_events (WeftRecordJob *job, GError **error)
{
  g_auto (Phone) phone = { 0 };

  return examine (job, &phone, error) ? g_steal_pointer (&phone.offered) : NULL;
}

const WeftTarget weft_adb_target = { record, list_events };
