/* SPDX-License-Identifier: MIT */

#include "record/tracefs/weft-connection.h"

#include "config.h"
#include "import/input/weft-byte-source.h"
#include "record/tracefs/weft-tracefs-protocol.h"
#include "record/weft-host.h"

#include <glib/gi18n.h>
#include <unistd.h>

#define HELPER "weft-record-helper"
#define POLL_MS 100

/* pkexec's exit statuses, and ssh's for its own failures */
enum
{
  STATUS_DISMISSED = 126,
  STATUS_REFUSED = 127,
  STATUS_SSH_FAILED = 255,
};

/* The build makes it from scripts.gresource.xml. */
GResource *weft_scripts_get_resource (void);

static char *
dup_script (const char *name)
{
  g_autofree char *path = g_strconcat ("/weft/record/", name, NULL);
  g_autoptr (GBytes) bytes = g_resource_lookup_data (weft_scripts_get_resource (), path,
                                                     G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

  return g_strdup (g_bytes_get_data (bytes, NULL));
}

char *
weft_dup_local_description (void)
{
  g_autofree char *function = dup_script ("describe.sh"),
                  *script = g_strconcat (function, "describe", NULL);
  g_autoptr (GSubprocess) shell =
      weft_host_spawn ((const char *[]){ "sh", "-c", script, NULL },
                       G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL);
  g_autoptr (GBytes) lines = NULL;

  return shell != NULL && g_subprocess_communicate (shell, NULL, NULL, &lines, NULL, NULL)
             ? weft_text_dup_utf8 (weft_text_of_bytes (lines))
             : g_strdup ("");
}

static char *
dup_helper_path (void)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname (program != NULL ? program : "/");
  g_autofree char *beside = g_build_filename (folder, HELPER, NULL);

  if (g_getenv ("WEFT_RECORD_HELPER") != NULL)
    return g_strdup (g_getenv ("WEFT_RECORD_HELPER"));
  return g_file_test (beside, G_FILE_TEST_IS_EXECUTABLE)
             ? g_steal_pointer (&beside)
             : weft_host_dup_path (WEFT_LIBEXECDIR "/" HELPER);
}

WeftReply
weft_connection_await (WeftRecordJob *job, WeftLink *link)
{
  while (!g_cancellable_is_cancelled (weft_record_job_get_cancellable (job)))
    {
      WeftReply reply = weft_link_take_reply (link, POLL_MS);

      if (reply.word != NULL)
        return reply;
    }
  return (WeftReply){ "", "" };
}

static gboolean
fail_for_root (GError **error)
{
  return weft_record_fail (
      error,
      _ ("Even root may not use the kernel’s tracer here. In a container, record on its host"));
}

/* G_IO_ERROR_PERMISSION_DENIED means that polkit is worth a try. */
static gboolean
fail_for_permission (const WeftRecordOptions *options, GError **error)
{
  if (options->target == WEFT_TARGET_SSH)
    return weft_record_fail (error,
                             _ ("That user may not use the kernel’s tracer on %s. Log in as root, "
                                "with root@ before the host"),
                             options->address);
  if (geteuid () == 0)
    return fail_for_root (error);
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED, "");
  return FALSE;
}

static gboolean
fail_for_reply (const WeftRecordOptions *options, const char *argument, GError **error)
{
  g_autofree char *text = weft_text_dup_utf8 (weft_text_of (argument));

  if (g_str_equal (text, "permission"))
    return fail_for_permission (options, error);
  if (g_str_equal (text, "no-tracefs"))
    return weft_record_fail (
        error, _ ("There is no tracefs. Mount it, with “mount -t tracefs tracefs "
                  "/sys/kernel/tracing”, or use a kernel that was built with CONFIG_FTRACE"));
  if (g_str_equal (text, "lockdown"))
    return weft_record_fail (error, _ ("The kernel is locked down, which forbids tracing. Boot "
                                       "with “lockdown=integrity”, or without Secure Boot"));
  if (g_str_equal (text, "memory"))
    return weft_record_fail (
        error,
        _ ("The kernel has no memory for the trace buffers. Close some programs, and try again"));
  if (g_str_equal (text, "no-events"))
    return weft_record_fail (
        error, _ ("The kernel has none of those events. Choose from the ones that it lists"));
  return weft_record_fail (error, _ ("The kernel’s tracer could not be set up (%s)"),
                           g_str_has_prefix (text, "other ") ? text + strlen ("other ") : text);
}

gboolean
weft_connection_fail (WeftRecordJob *job, WeftLink *link, const WeftReply *reply, GError **error)
{
  const WeftRecordOptions *options = weft_record_job_get_options (job);
  g_autofree char *complaint = NULL;
  int status;

  if (g_cancellable_set_error_if_cancelled (weft_record_job_get_cancellable (job), error))
    return FALSE;
  if (g_str_equal (reply->word, "error"))
    return fail_for_reply (options, reply->argument, error);

  status = weft_link_get_status (link);
  complaint = weft_link_dup_complaint (link);
  if (options->target == WEFT_TARGET_SSH)
    return weft_record_fail (
        error,
        status == STATUS_SSH_FAILED
            ? _ ("ssh could not connect. Check that “ssh %s” works in a terminal.\n%s")
            : _ ("The shell on %s ended before it could record.\n%s"),
        options->address, complaint);
  if (status == STATUS_DISMISSED || status == STATUS_REFUSED)
    return weft_record_fail (
        error,
        _ ("There is no permission to record this machine. Authenticate as an administrator when "
           "you are asked, or run “sudo weft-cli record”.\n%s"),
        complaint);
  return weft_record_fail (error, _ ("Weft’s helper ended before it could record.\n%s"), complaint);
}

static WeftLink *
try_link (WeftRecordJob *job, const char *const *argv, const char *script, WeftConnectedFunc func,
          gpointer data, GError **error)
{
  g_autoptr (WeftLink) link = weft_link_new (argv, script, error);

  for (gboolean is_greeted = FALSE; link != NULL && !is_greeted;)
    {
      WeftReply reply = weft_connection_await (job, link);
      g_autofree char *line = g_strjoin (" ", reply.word, reply.argument, NULL);

      if (*reply.word == '\0' && !weft_connection_fail (job, link, &reply, error))
        return NULL;
      is_greeted = g_str_equal (line, WEFT_TRACEFS_GREETING);
    }
  return link != NULL && func (link, data, error) ? g_steal_pointer (&link) : NULL;
}

static WeftLink *
connect_locally (WeftRecordJob *job, WeftConnectedFunc func, gpointer data, GError **error)
{
  g_autofree char *helper = dup_helper_path (), *pkexec = g_find_program_in_path ("pkexec");
  GError *failure = NULL;
  WeftLink *link = try_link (job, (const char *[]){ helper, NULL }, NULL, func, data, &failure);

  if (!g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED))
    {
      if (failure != NULL)
        g_propagate_error (error, failure);
      return link;
    }

  g_clear_error (&failure);
  if (pkexec == NULL && !weft_is_in_sandbox ())
    {
      weft_record_fail (error, _ ("There is no permission to record this machine, and no pkexec to "
                                  "ask for it. Install pkexec, or run “sudo weft-cli record”"));
      return NULL;
    }
  link = try_link (job, (const char *[]){ "pkexec", helper, NULL }, NULL, func, data, &failure);
  if (g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED))
    {
      g_error_free (failure);
      fail_for_root (error);
    }
  else if (failure != NULL)
    g_propagate_error (error, failure);
  return link;
}

WeftLink *
weft_connect (WeftRecordJob *job, WeftConnectedFunc func, gpointer data, GError **error)
{
  const WeftRecordOptions *options = weft_record_job_get_options (job);
  g_autofree char *describe = NULL, *remote = NULL, *script = NULL;

  if (options->target == WEFT_TARGET_LOCAL)
    return connect_locally (job, func, data, error);

  describe = dup_script ("describe.sh");
  remote = dup_script ("remote.sh");
  /* Nothing may follow the call, or it would be read as a request. */
  script =
      g_strconcat (describe, remote, options->stacks ? "wants_helper=1\n" : "", "main; exit", NULL);
  return try_link (job, (const char *[]){ "ssh", "-T", "--", options->address, "sh", NULL }, script,
                   func, data, error);
}
