/* SPDX-License-Identifier: MIT */

#include "record/weft-host.h"

#include "config.h"
#include "record/weft-record-error.h"

#include <glib/gi18n.h>
#include <grp.h>
#include <pwd.h>
#include <signal.h>
#include <sys/stat.h>

#define MOST_GROUPS 256
#define PASSWD_SIZE 4096

typedef struct
{
  struct passwd entry;
  char strings[PASSWD_SIZE];
  gid_t groups[MOST_GROUPS];
  int n_groups;
} User;

gboolean
weft_is_in_sandbox (void)
{
  return g_file_test ("/.flatpak-info", G_FILE_TEST_EXISTS);
}

char *
weft_dup_sandbox_grant (void)
{
  return g_strdup ("flatpak override --user --talk-name=org.freedesktop.Flatpak " WEFT_APP_ID);
}

/* NULL if there is none. */
static char *
dup_sandbox_value (const char *group, const char *key)
{
  g_autoptr (GKeyFile) info = g_key_file_new ();

  return g_key_file_load_from_file (info, "/.flatpak-info", G_KEY_FILE_NONE, NULL)
             ? g_key_file_get_string (info, group, key, NULL)
             : NULL;
}

char *
weft_host_dup_path (const char *path)
{
  g_autofree char *app = dup_sandbox_value ("Instance", "app-path");

  g_return_val_if_fail (path != NULL, NULL);

  return app != NULL && g_str_has_prefix (path, "/app/")
             ? g_build_filename (app, path + strlen ("/app"), NULL)
             : g_strdup (path);
}

static gboolean
check_sandbox (GError **error)
{
  g_autofree char *policy = NULL, *grant = NULL;

  if (!weft_is_in_sandbox ())
    return TRUE;
  policy = dup_sandbox_value ("Session Bus Policy", "org.freedesktop.Flatpak");
  if (g_strcmp0 (policy, "talk") == 0 || g_strcmp0 (policy, "own") == 0)
    return TRUE;

  grant = weft_dup_sandbox_grant ();
  g_set_error (error, WEFT_RECORD_ERROR, WEFT_RECORD_ERROR_SANDBOX,
               _ ("The sandbox hides the kernel’s tracer, and your ssh, adb and hdc. To record, "
                  "Weft needs the "
                  "permission to run programs outside it, which gives it all the access that you "
                  "have. Grant that "
                  "with this command, and start Weft again:\n%s"),
               grant);
  return FALSE;
}

static GSubprocess *
spawn (GSubprocessLauncher *launcher, const char *const *argv, GError **error)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) whole = NULL;

  if (!check_sandbox (error))
    return NULL;
  if (weft_is_in_sandbox ())
    g_strv_builder_add_many (builder, "flatpak-spawn", "--host", "--", NULL);
  g_strv_builder_addv (builder, (const char **) argv);
  whole = g_strv_builder_end (builder);
  return g_subprocess_launcher_spawnv (launcher, (const char *const *) whole, error);
}

static void
ignore_interrupt_cb (gpointer unused)
{
  signal (SIGINT, SIG_IGN);
}

GSubprocess *
weft_host_spawn (const char *const *argv, GSubprocessFlags flags, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (flags);
  GError *failure = NULL;
  GSubprocess *process;

  g_return_val_if_fail (argv != NULL && argv[0] != NULL, NULL);

  g_subprocess_launcher_set_child_setup (launcher, ignore_interrupt_cb, NULL, NULL);
  process = spawn (launcher, argv, &failure);
  if (g_error_matches (failure, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT))
    {
      g_error_free (failure);
      weft_record_fail (
          error, _ ("There is no program “%s”. Install it, or add its folder to PATH"), argv[0]);
    }
  else if (failure != NULL)
    g_propagate_error (error, failure);
  return process;
}

/* 0 unless Weft runs as root for somebody else. */
static uid_t
get_invoking_uid (void)
{
  const char *text =
      g_getenv ("SUDO_UID") != NULL ? g_getenv ("SUDO_UID") : g_getenv ("PKEXEC_UID");
  guint64 uid = 0;

  if (geteuid () == 0 && text != NULL)
    g_ascii_string_to_unsigned (text, 10, 0, G_MAXUINT32 - 1, &uid, NULL);
  return (uid_t) uid;
}

static gboolean
find_user (uid_t uid, User *user)
{
  struct passwd *found = NULL;

  user->n_groups = MOST_GROUPS;
  getpwuid_r (uid, &user->entry, user->strings, sizeof user->strings, &found);
  return found != NULL
         && getgrouplist (found->pw_name, found->pw_gid, user->groups, &user->n_groups) >= 0;
}

/* Runs in the child. Weft itself ignores SIGPIPE, which a command would inherit. */
static void
become_user_cb (gpointer data)
{
  const User *user = data;

  signal (SIGPIPE, SIG_DFL);
  if (user != NULL
      && (setgroups ((gsize) user->n_groups, user->groups) != 0 || setgid (user->entry.pw_gid) != 0
          || setuid (user->entry.pw_uid) != 0))
    _exit (EXIT_FAILURE);
}

GSubprocess *
weft_host_run_as_user (const char *const *argv, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDIN_INHERIT);
  g_autofree User *user = NULL;
  uid_t uid = get_invoking_uid ();

  g_return_val_if_fail (argv != NULL && argv[0] != NULL, NULL);

  if (uid != 0)
    {
      if (!find_user (uid, user = g_new0 (User, 1)))
        {
          weft_record_fail (error, _ ("There is no user %u to run the command as"), uid);
          return NULL;
        }
      g_subprocess_launcher_setenv (launcher, "HOME", user->entry.pw_dir, TRUE);
      g_subprocess_launcher_setenv (launcher, "USER", user->entry.pw_name, TRUE);
      g_subprocess_launcher_setenv (launcher, "LOGNAME", user->entry.pw_name, TRUE);
    }
  g_subprocess_launcher_set_child_setup (launcher, become_user_cb, user, NULL);
  return spawn (launcher, argv, error);
}

void
weft_host_give_to_user (GFile *file)
{
  uid_t uid = get_invoking_uid ();

  g_return_if_fail (G_IS_FILE (file));

  /* Neither a link that was put there meanwhile, nor a device that was written to. */
  if (uid != 0
      && g_file_query_file_type (file, G_FILE_QUERY_INFO_NOFOLLOW_SYMLINKS, NULL)
             == G_FILE_TYPE_REGULAR)
    g_file_set_attribute_uint32 (file, G_FILE_ATTRIBUTE_UNIX_UID, uid,
                                 G_FILE_QUERY_INFO_NOFOLLOW_SYMLINKS, NULL, NULL);
}
